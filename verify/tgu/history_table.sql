select 'tgu.plan_may_become(text)'::regprocedure;
select 'tgu.attempt_may_become(text)'::regprocedure;
select 'tgu.status_change'::regclass;
