select 'tgu.record_plan_change()'::regprocedure;
select 'tgu.record_attempt_change()'::regprocedure;
select 'tgu.forget_plan_history()'::regprocedure;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'record_creation';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'record_change';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'forget_history';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.plan_issue_attempt'::regclass and tgname = 'record_creation';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.plan_issue_attempt'::regclass and tgname = 'record_change';
