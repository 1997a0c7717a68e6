begin;

drop function core.rewind_jobs;

commit;
