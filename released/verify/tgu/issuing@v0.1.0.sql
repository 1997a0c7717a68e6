select 'tgu.next_issue'::regclass;
select 'tgu.start_order'::regtype;
select 'tgu.start_order(tgu.plan_issue_attempt, tgu.planned_plan, timestamptz)'::regprocedure;
select 'tgu.open_attempts(tgu.next_issue[], text, uuid, text)'::regprocedure;
select 'tgu.seconds_until_issue()'::regprocedure;
select 'tgu.claim_due_plans(text, integer, uuid)'::regprocedure;
select 'tgu.recover_claim(uuid)'::regprocedure;
select 'tgu.claim_plan(uuid, text)'::regprocedure;
