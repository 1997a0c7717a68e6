begin;

drop view ops.gap_finding;

commit;
