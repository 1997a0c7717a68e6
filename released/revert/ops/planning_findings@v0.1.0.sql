begin;

drop view ops.supply_finding;
drop view ops.issuing_finding;
drop view ops.attempt_finding;

commit;
