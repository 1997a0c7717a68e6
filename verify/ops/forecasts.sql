select 'ops.claim_forecasts(text, integer)'::regprocedure, 'ops.store_forecasts(jsonb)'::regprocedure,
  'ops.end_all_forecasts()'::regprocedure, 'ops.forget_forecasts()'::regprocedure;
