select 'core.rewind_jobs()'::regprocedure;
