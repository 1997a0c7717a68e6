select 'core.now()'::regprocedure;
select 'core.is_ahead_of_clock(timestamptz)'::regprocedure;
select 'core.is_recent(timestamptz, interval)'::regprocedure;
select 'core.new_id()'::regprocedure;
select 'core.iso(timestamptz)'::regprocedure;
select 'core.actor()'::regprocedure;
select 'core.wake(text)'::regprocedure;
select 'core.commit_durably()'::regprocedure;
select 'core.refuse(text, text, text, text)'::regprocedure;
