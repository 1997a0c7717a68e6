-- Today's types and tables, for reading. `make schema` writes this file; sqitch deploys from deploy/.

create type ops.attention_kind as enum (
  'NO_POD',
  'BLOCKED',
  'CONSUMER_STUCK',
  'STALE_TICK',
  'AMBIGUOUS_START',
  'SILENT_ATTEMPT',
  'OVERDUE_PLAN',
  'REPEATED_REFUSALS',
  'PASS_GONE',
  'OUTAGE_HITS_PLAN',
  'STATION_OVERBOOKED',
  'CONTRADICTING_DECISION',
  'CONTRADICTING_REPORT',
  'MESSAGES_LOST',
  'SUSPECT_REPLY',
  'FAILED_JOB',
  'ANTENNAS_UNKNOWN',
  'STALE_PASSES',
  'SCHEDULE_ENDING',
  'FAILED_EVENT',
  'UNSENT_EVENTS',
  'DEAD_LETTER',
  'AWAITING_VALUES',
  'CANNOT_BE_MET',
  'RETRACTED_ROUTE',
  'HELD',
  'GAP',
  'ISSUING_OFF'
);
comment on type ops.attention_kind is
  'Each kind of row in ops.attention, gravest first. docs/runbook.md has a section on each.';

create type ops.breach as (
  invariant text,
  subject text,
  detail text
);

create type ops.step as enum (
  'SYNC_FLEET',
  'EXPIRE_PLANS',
  'CLOSE_ATTEMPTS',
  'ADVANCE_REQUESTS',
  'PRUNE'
);

create table ops.consumer_position (
  pod_id text not null,
  role text not null,
  "position" text not null,
  topic text not null,
  lag bigint,
  cause text,
  since timestamp with time zone not null default clock_timestamp(),
  seen_at timestamp with time zone not null default clock_timestamp(),
  constraint consumer_position_pkey PRIMARY KEY (pod_id, role, "position")
) with (fillfactor=20);
comment on table ops.consumer_position is
  'Where each pod sees its consumer group with messages left to read, and since when.';
comment on column ops.consumer_position."position" is
  'A partition and its committed offset; empty if Kafka did not say.';
comment on column ops.consumer_position.cause is
  'What the pod knows of why the group has not moved on.';

create table ops.heartbeat (
  step ops.step not null,
  ran_at timestamp with time zone not null,
  ran_by text not null,
  succeeded_at timestamp with time zone,
  last_error text,
  constraint heartbeat_pkey PRIMARY KEY (step)
) with (fillfactor=20);
comment on table ops.heartbeat is
  'When each step of the tick last ran, and how it went.';

create table ops.open_transaction (
  pid integer not null,
  virtual_transaction text not null,
  first_seen_at timestamp with time zone not null default clock_timestamp(),
  constraint open_transaction_pkey PRIMARY KEY (pid, virtual_transaction)
);
comment on table ops.open_transaction is
  'Transactions that held locks here when a pod last looked. PostgreSQL hides their age from other logins.';

create table ops.pod (
  pod_id text not null,
  roles text[] not null,
  started_at timestamp with time zone not null default core.now(),
  seen_at timestamp with time zone not null,
  constraint pod_pkey PRIMARY KEY (pod_id)
) with (fillfactor=20);
comment on table ops.pod is
  'The pods that have reported lately. One that stops cleanly removes its row.';
