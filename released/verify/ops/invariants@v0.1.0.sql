select 'ops.breach'::regtype;
select 'ops.planning_breaches()'::regprocedure;
select 'ops.job_breaches()'::regprocedure;
select 'ops.check_invariants()'::regprocedure;
