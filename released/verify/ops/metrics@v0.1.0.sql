select 'ops.metrics()'::regprocedure;
select 'ops.overview()'::regprocedure;
select 'ops.most_urgent(integer)'::regprocedure;
