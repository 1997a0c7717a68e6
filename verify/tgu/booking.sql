select 'tgu.lock_antennas'::regproc;
select 'tgu.clashing_contacts'::regproc;
select 'tgu.require_antennas'::regproc;
select 'tgu.guard_new_contacts'::regproc;
select 'tgu.guard_moved_contact'::regproc;
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'guard_new_contacts';
select 1 / count(*) from pg_trigger where tgrelid = 'tgu.planned_plan'::regclass and tgname = 'guard_moved_contact';
