select 'ops.serves_bridge(integer)'::regprocedure;
select 'ops.report_pod(text, text[])'::regprocedure;
select 'ops.retire_pod(text)'::regprocedure;
