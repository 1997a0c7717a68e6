select 'ops.report(timestamptz, timestamptz)'::regprocedure;
select 'ops.operator_actions(timestamptz, timestamptz)'::regprocedure;
