-- What pods observe for ops.attention. Times are by the real clock.
begin;

create table ops.open_transaction (
  pid                 integer not null,
  virtual_transaction text not null,
  first_seen_at       timestamptz not null default clock_timestamp(),
  primary key (pid, virtual_transaction)
);
comment on table ops.open_transaction is
  'Transactions that held locks here when a pod last looked. PostgreSQL hides their age from other logins.';

create table ops.consumer_position (
  pod_id   text not null,
  role     text not null,
  position text not null,
  topic    text not null,
  lag      bigint,
  cause    text,
  since    timestamptz not null default clock_timestamp(),
  seen_at  timestamptz not null default clock_timestamp(),
  primary key (pod_id, role, position)
) with (fillfactor = 20);
comment on table ops.consumer_position is
  'Where each pod sees its consumer group with messages left to read, and since when.';
comment on column ops.consumer_position.position is 'A partition and its committed offset; empty if Kafka did not say.';
comment on column ops.consumer_position.cause is 'What the pod knows of why the group has not moved on.';

grant select on ops.open_transaction, ops.consumer_position to tgu_reader;

commit;
