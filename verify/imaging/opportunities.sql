select 'imaging.opportunity'::regclass, 'imaging.current_forecast'::regclass, 'imaging.forecast_need'::regclass;
select 'imaging.area_to_forecast(uuid)'::regprocedure,
  'imaging.keep_forecast(imaging.forecast, timestamptz, jsonb)'::regprocedure;
