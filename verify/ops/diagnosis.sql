select 'ops.cron_runs_tick()'::regprocedure;
select 'ops.diagnosis()'::regprocedure;
select 'ops.sample_spacecraft()'::regprocedure;
select 'ops.publishes_plan_events()'::regprocedure;
select 'ops.allowed_platforms(jsonb)'::regprocedure;
