select 'ops.forecast_finding'::regclass;
