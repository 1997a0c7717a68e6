select 'tgu.vacate_time'::regproc;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'vacate_time';
select 'tgu.reissue_plan'::regproc;
