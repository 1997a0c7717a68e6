select 'imaging'::regnamespace;
select 'imaging.find_postgis()'::regprocedure;
select 'imaging.settings'::regclass;
select 1 / count(*) from pg_trigger where tgrelid = 'imaging.settings'::regclass and tgname = 'record_change';
