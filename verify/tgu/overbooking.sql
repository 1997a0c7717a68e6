select 'tgu.clear_overbooking'::regproc;
select 'tgu.clear_overbooking_of'::regproc;
select 'tgu.make_room_for_plan'::regproc;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.status_change'::regclass and tgname = 'make_room';
