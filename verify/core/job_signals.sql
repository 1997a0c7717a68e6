select 'core.queue_of(core.job_kind)'::regprocedure;
select 'core.add_jobs(core.job_kind, text[])'::regprocedure;
select 'core.try_to_add_jobs(core.job_kind, text[])'::regprocedure;
select 'core.enqueue(core.job_kind, text[], text)'::regprocedure;
select 'core.run_now(core.job_kind, text[], text)'::regprocedure;
select 'core.seconds_until_job(core.job_kind)'::regprocedure;
select 'core.enqueue_at_commit(core.job_kind, text[], text, core.haste)'::regprocedure;
select 'core.deliver_postponed_signals(core.job_kind)'::regprocedure;
