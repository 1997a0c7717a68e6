select forecast_interval, forecast_horizon, max_opportunities, passport_delay from imaging.settings where false;
select 'imaging.forecast'::regclass, 'imaging.stored_opportunity'::regclass;
