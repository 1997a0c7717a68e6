select 'tgu.hold_spacecraft(text, text)'::regprocedure;
select 'tgu.resume_spacecraft(text, text)'::regprocedure;
select 'tgu.rebase(text, text)'::regprocedure;
select 'tgu.withdraw_plan(uuid, text)'::regprocedure;
select 'tgu.adopt_plan(uuid, text, timestamptz, timestamptz, text, text)'::regprocedure;
select 'tgu.mark_withdrawn(uuid)'::regprocedure;
select 'tgu.record_acceptance(uuid, text)'::regprocedure;
