begin;

drop trigger forget_forecasts on core.operator_action;
drop function ops.forget_forecasts, ops.end_all_forecasts, ops.store_forecasts, ops.claim_forecasts,
  ops.queue_due_forecasts, ops.end_forecasts, ops.drop_forecasts;

commit;
