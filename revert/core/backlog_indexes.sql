begin;

drop index core.job_failing;
drop index core.dead_letter_open;
drop index core.outbox_by_topic;

commit;
