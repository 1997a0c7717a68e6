select 1 / ('PLANNED' = any (tgu.plan_may_become('ACCEPTED')))::integer;
select 'tgu.attempt_may_become(text)'::regprocedure;
