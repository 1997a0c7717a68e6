begin;

drop function ops.report, ops.operator_actions, ops.plan_outcomes, ops.flown_plans, ops.length_of,
  ops.notification_periods;

commit;
