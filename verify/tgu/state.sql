select 'tgu.lock_spacecraft(text[])'::regprocedure;
select 'tgu.lock_free_spacecraft(text[], integer)'::regprocedure;
select 'tgu.lock_known_spacecraft(text)'::regprocedure;
select 'tgu.lock_plan(uuid)'::regprocedure;
select 'tgu.lock_attempts(uuid[])'::regprocedure;
select 'tgu.replan(text[], text)'::regprocedure;
select 'tgu.request_rebuild(text)'::regprocedure;
select 'tgu.require_spacecraft(text)'::regprocedure;
