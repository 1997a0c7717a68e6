begin;

drop view ops.imaging_finding;

commit;
