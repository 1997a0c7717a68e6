begin;

drop function core.seconds_until_job;
drop function core.run_now;
drop function core.enqueue;
drop function core.queue_of;

commit;
