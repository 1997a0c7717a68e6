begin;

drop table imaging.stored_opportunity, imaging.forecast;
alter table imaging.settings drop forecast_interval, drop forecast_horizon, drop max_opportunities, drop passport_delay;

commit;
