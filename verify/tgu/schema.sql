select 'tgu'::regnamespace;
select 'tgu.settings'::regclass;
