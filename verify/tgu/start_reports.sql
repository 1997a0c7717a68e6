select 'tgu.start_outcome(text)'::regprocedure;
select 'tgu.start_report'::regtype;
select 'tgu.attempt_outcome(tgu.plan_issue_attempt, text)'::regprocedure;
select 'tgu.dispute_attempt(uuid, text)'::regprocedure;
select 'tgu.follow_unknown_starts(uuid[])'::regprocedure;
select 'tgu.report_starts(jsonb, uuid)'::regprocedure;
