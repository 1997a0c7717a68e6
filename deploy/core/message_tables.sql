begin;

create table core.outbox (
  event_id   bigint generated always as identity primary key,
  stream     text collate "C" not null,
  topic      text not null,
  key        bytea,
  value      bytea,
  headers    jsonb not null default '{}',
  created_at timestamptz not null default core.now()
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
create index on core.outbox (stream, event_id);
comment on table core.outbox is 'Events that Kafka has not yet confirmed. A row goes when its delivery report comes.';
comment on column core.outbox.stream is 'The key of the PUBLISH job that sends it. A stream''s events leave in order.';
comment on column core.outbox.topic is 'The topic''s default name, which a pod may be set to replace.';

create table core.dead_letter (
  dead_letter_id  bigint generated always as identity primary key,
  topic           text not null,
  kafka_partition integer not null,
  kafka_offset    bigint not null,
  key             bytea,
  value           bytea,
  error_class     text not null,
  cause           text not null,
  received_at     timestamptz not null default core.now(),
  resolved_at     timestamptz,
  resolution      text check (resolution in ('REPLAYED', 'DISMISSED')),
  constraint resolved_letter_says_how check ((resolved_at is null) = (resolution is null))
);
-- The value is part of the identity because offsets start again when a topic is recreated.
create unique index dead_letter_once
  on core.dead_letter (topic, kafka_partition, kafka_offset, sha256(coalesce(value, '')));
create index dead_letter_resolved on core.dead_letter (resolved_at);
comment on table core.dead_letter is 'Kafka messages that can never be applied as they are, kept whole.';

grant select on core.outbox, core.dead_letter to tgu_reader;

commit;
