select 'tgu.plan_status'::regtype;
select 'tgu.attempt_status'::regtype;
select 'tgu.planned_plan'::regclass;
select 'tgu.plan_issue_attempt'::regclass;
select 'tgu.processed_plan_decision_event'::regclass;
