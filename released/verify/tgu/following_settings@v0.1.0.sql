select 'tgu.follow_settings()'::regprocedure;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.settings'::regclass and tgname = 'follow_change';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.settings'::regclass and tgname = 'record_change';
