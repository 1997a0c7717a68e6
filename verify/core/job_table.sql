select 'core.job_kind'::regtype;
select 'core.job_status'::regtype;
select 'core.job'::regclass;
select 1 / (count(*) = 4)::integer from pgmq.meta where queue_name in ('tgu_sync', 'tgu_refresh', 'tgu_rebuild', 'tgu_publish');
