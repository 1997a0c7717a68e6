-- Work that met a lock waits in these tables, so that the work behind it goes on.
begin;

create type core.haste as enum ('IN_TURN', 'NOW', 'RETRY');
comment on type core.haste is
  'IN_TURN queues a job. NOW also ends its back-off. RETRY is NOW for a failed job, with all its attempts again.';

create table core.postponed_signal (
  signal_id bigint generated always as identity,
  kind      core.job_kind not null,
  keys      text[] not null,
  reason    text,
  haste     core.haste not null,
  primary key (kind, signal_id)
);
comment on table core.postponed_signal is
  'Jobs that were asked for while their rows were locked. A claim queues them once they are free.';

create table core.waiting_message (
  message_id      bigint generated always as identity primary key,
  role            text not null,
  order_key       text collate "C" not null,
  topic           text not null,
  kafka_partition integer not null,
  kafka_offset    bigint not null,
  key             bytea,
  value           bytea not null,
  received_at     timestamptz not null default core.now(),
  waiting_since   timestamptz not null default clock_timestamp(),
  retry_at        timestamptz
);
create index on core.waiting_message (role, order_key, message_id);
-- The value is part of the identity because offsets start again when a topic is recreated.
create unique index waiting_message_once
  on core.waiting_message (topic, kafka_partition, kafka_offset, sha256(value));
comment on table core.waiting_message is
  'Kafka messages that met a lock or took too long. Pods try them again until they apply.';
comment on column core.waiting_message.role is 'The role of the pod that applies it: signals, decisions or routes.';
comment on column core.waiting_message.order_key is
  'Its spacecraft, attempt or route. Messages with the same key are applied in the order in which they came.';
comment on column core.waiting_message.waiting_since is 'When it came, by the real clock.';
comment on column core.waiting_message.retry_at is 'When its lease or pause ends, by the real clock; null if untried.';

grant select on core.postponed_signal, core.waiting_message to tgu_reader;

commit;
