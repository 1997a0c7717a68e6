begin;

drop function core.fail_jobs;
drop function core.release_jobs;
drop function core.renew_jobs;
drop function core.claim_jobs;
drop function core.fail_job;
drop function core.complete_jobs;
drop function core.requeue_jobs;
drop function core.held_jobs;
drop function core.held_items;
drop function core.max_attempts;
drop function core.lease_seconds;
drop type core.claim;

commit;
