begin;

drop view ops.forecast_finding;

commit;
