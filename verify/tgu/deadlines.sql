select 'tgu.expire_missed_plans(integer)'::regprocedure;
select 'tgu.overdue_attempt'::regclass;
select 'tgu.close_overdue_attempts(integer)'::regprocedure;
select 'tgu.prunable_plan'::regclass;
select 'tgu.prune_plans(timestamptz, integer)'::regprocedure;
select 'tgu.attempt_in_doubt'::regclass;
