select 'tgu.coming_upload'::regclass, 'tgu.next_upload'::regclass, 'tgu.next_issue'::regclass, 'tgu.next_resend'::regclass;
select 'tgu.process_start(tgu.plan_issue_attempt, tgu.planned_plan, timestamptz)'::regprocedure;
select 'tgu.open_attempts(tgu.next_upload[], text, uuid, text)'::regprocedure;
select 'tgu.claim_resends(text, integer, uuid)'::regprocedure;
select 'tgu.seconds_until_issue()'::regprocedure;
select 'tgu.claim_due_plans(text, integer, uuid)'::regprocedure;
select 'tgu.recover_claim(uuid)'::regprocedure;
select 'tgu.claim_plan(uuid, text)'::regprocedure;
