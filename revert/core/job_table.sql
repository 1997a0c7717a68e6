begin;

select pgmq.drop_queue(queue) from unnest(array['tgu_sync', 'tgu_refresh', 'tgu_rebuild', 'tgu_publish']) queue;
drop table core.job;
drop type core.job_status;
drop type core.job_kind;

commit;
