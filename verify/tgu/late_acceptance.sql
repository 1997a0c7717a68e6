select 'tgu.was_given_up(tgu.plan_issue_attempt)'::regprocedure;
select 'tgu.plan_around(tgu.planned_plan)'::regprocedure;
select 'tgu.accept_closed_attempt(tgu.settlement)'::regprocedure;
select 'tgu.apply_late_acceptance(tgu.settlement)'::regprocedure;
select 'tgu.unapplied_acceptance'::regclass;
select 'tgu.retry_late_acceptances(text[])'::regprocedure;
