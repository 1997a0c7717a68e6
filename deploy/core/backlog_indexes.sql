begin;

create index outbox_by_topic on core.outbox (topic, event_id);
create index dead_letter_open on core.dead_letter (topic, dead_letter_id) where resolved_at is null;
-- Only a failure, and the success that ends it, change this index. Every other update of a job stays on its page.
create index job_failing on core.job (kind, key) where last_error is not null;

commit;
