select 'tgu.lock_available_spacecraft(text[])'::regprocedure;
select 'tgu.replan_when_free(text[], text)'::regprocedure;
select 'tgu.resume_replans()'::regprocedure;
