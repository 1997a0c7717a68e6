select 'ops.prune(integer)'::regprocedure;
select 'ops.run_step(ops.step)'::regprocedure;
select 'ops.tick()'::regprocedure;
