select 'core'::regnamespace;
select 'core.settings'::regclass;
