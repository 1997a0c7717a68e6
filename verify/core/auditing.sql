select 'core.record_action(text, text, text)'::regprocedure;
select 'core.record_override(text, text, text)'::regprocedure;
select 'core.record_settings_change()'::regprocedure;
select 1 / count(*) from pg_trigger where tgrelid = 'core.settings'::regclass and tgname = 'record_change';
select 'core.raise_flag(text, text, text, timestamptz)'::regprocedure;
