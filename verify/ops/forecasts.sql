select 'ops.claim_forecasts(text, integer)'::regprocedure, 'ops.store_forecasts(jsonb)'::regprocedure,
  'ops.forget_forecasts()'::regprocedure;
