begin;
select plan(1);

select test.planned_fleet();
set local synchronous_commit = off;
select test.issue(null);

select is(current_setting('synchronous_commit'), 'on', 'a crash cannot forget an attempt that Zeebe may have');

select * from finish();
rollback;
