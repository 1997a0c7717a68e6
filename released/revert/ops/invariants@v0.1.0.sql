begin;

drop function ops.check_invariants;
drop function ops.job_breaches;
drop function ops.planning_breaches;
drop type ops.breach;

commit;
