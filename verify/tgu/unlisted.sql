select spacecraft_id, norad_id, signalled_at from tgu.unlisted_spacecraft where false;
select 'tgu.remember_unlisted(text[], bigint[])'::regprocedure;
select 'tgu.refreshes_ahead_of_unlisted(integer)'::regprocedure;
select 'tgu.forget_unlisted(integer)'::regprocedure;
