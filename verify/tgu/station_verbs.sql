select 'tgu.follow_station'::regproc;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.station'::regclass and tgname = 'follow_change';
select 'tgu.set_station'::regproc;
select 'tgu.forget_station'::regproc;
