select 'tgu.link'::regtype;
select 'tgu.calculated_chain'::regtype;
select 'tgu.is_sound_chain(text, tgu.link[])'::regprocedure;
select 'tgu.replace_chain(text, tgu.link[])'::regprocedure;
select 'tgu.store_chains(jsonb)'::regprocedure;
select 'tgu.follow_settings()'::regprocedure;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.settings'::regclass and tgname = 'follow_change';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.settings'::regclass and tgname = 'record_change';
