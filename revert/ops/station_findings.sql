begin;

drop view ops.station_finding;

commit;
