begin;

drop function ops.enable_issuing;
drop function ops.dismiss_flag;
drop function ops.dismiss_dead_letters;
drop function ops.dismiss_dead_letter;
drop function ops.discard_event;
drop function ops.retry_event;
drop function ops.lock_refused_event;
drop function ops.refresh_fleet;
drop function ops.retry_jobs;
drop function ops.retry_job;
drop function ops.revive_jobs;

commit;
