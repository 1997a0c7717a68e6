begin;

create index outbox_by_topic on core.outbox (topic, event_id);
create index dead_letter_open on core.dead_letter (topic, dead_letter_id) where resolved_at is null;

commit;
