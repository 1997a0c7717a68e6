-- Today's types and tables, for reading. `make schema` writes this file; sqitch deploys from deploy/.

create type core.claim as (
  key text,
  lease uuid,
  lease_seconds integer,
  alone boolean
);
comment on type core.claim is
  'A claimed job. One marked alone has crashed pods before: run nothing beside it.';

create type core.event as (
  stream text,
  topic text,
  key bytea,
  value bytea,
  headers jsonb
);

create type core.haste as enum (
  'IN_TURN',
  'NOW',
  'RETRY'
);
comment on type core.haste is
  'IN_TURN queues a job. NOW also ends its back-off. RETRY is NOW for a failed job, with all its attempts again.';

create type core.job_kind as enum (
  'SYNC',
  'LOOKUP',
  'REFRESH',
  'REBUILD',
  'FLEET',
  'FORECAST',
  'PUBLISH'
);
comment on type core.job_kind is
  'SYNC reads the fleet, LOOKUP searches for an attempt''s process instance, REFRESH reads a spacecraft''s passes, REBUILD calculates its chain, FLEET improves all chains together, FORECAST predicts imaging opportunities, and PUBLISH sends a key''s outgoing events. A transaction locks jobs in this order.';

create type core.job_status as enum (
  'PENDING',
  'RUNNING',
  'DONE',
  'FAILED'
);

create table core.dead_letter (
  dead_letter_id bigint not null generated always as identity,
  topic text not null,
  kafka_partition integer not null,
  kafka_offset bigint not null,
  key bytea,
  value bytea,
  error_class text not null,
  cause text not null,
  received_at timestamp with time zone not null default core.now(),
  resolved_at timestamp with time zone,
  resolution text,
  constraint dead_letter_pkey PRIMARY KEY (dead_letter_id),
  constraint dead_letter_resolution_check CHECK (resolution = ANY (ARRAY['REPLAYED'::text, 'DISMISSED'::text])),
  constraint resolved_letter_says_how CHECK ((resolved_at IS NULL) = (resolution IS NULL))
);
CREATE UNIQUE INDEX dead_letter_once ON core.dead_letter USING btree (topic, kafka_partition, kafka_offset, sha256(COALESCE(value, '\x'::bytea)));
CREATE INDEX dead_letter_open ON core.dead_letter USING btree (topic, dead_letter_id) WHERE resolved_at IS NULL;
CREATE INDEX dead_letter_resolved ON core.dead_letter USING btree (resolved_at);
comment on table core.dead_letter is
  'Kafka messages that can never be applied as they are, kept whole.';

create table core.flag (
  flag_id bigint not null generated always as identity,
  kind text not null,
  subject text not null,
  detail text not null,
  raised_at timestamp with time zone not null default core.now(),
  act_by timestamp with time zone,
  dismissed_at timestamp with time zone,
  constraint flag_pkey PRIMARY KEY (flag_id)
);
CREATE INDEX flag_dismissed_at_idx ON core.flag USING btree (dismissed_at);
CREATE INDEX flag_subject_idx ON core.flag USING btree (subject);
comment on table core.flag is
  'Things that happened once and need a person. Conditions that last are derived in ops.attention instead.';

create table core.job (
  kind core.job_kind not null,
  key text collate "C" not null,
  status core.job_status not null default 'DONE'::core.job_status,
  reason text,
  run_again boolean not null default false,
  attempts integer not null default 0,
  msg_id bigint,
  lease uuid,
  locked_by text,
  locked_until timestamp with time zone,
  last_error text,
  requested_at timestamp with time zone,
  updated_at timestamp with time zone,
  failing_since timestamp with time zone,
  constraint job_pkey PRIMARY KEY (kind, key),
  constraint live_job_has_a_message CHECK ((status = ANY (ARRAY['PENDING'::core.job_status, 'RUNNING'::core.job_status])) = (msg_id IS NOT NULL)),
  constraint running_job_has_a_lease CHECK ((status = 'RUNNING'::core.job_status) = (lease IS NOT NULL))
) with (fillfactor=40, autovacuum_vacuum_scale_factor=0.05);
CREATE INDEX job_failing ON core.job USING btree (kind, key) WHERE last_error IS NOT NULL;
comment on table core.job is
  'One row per kind and key, however many signals arrive. Its pgmq message says when it may run.';
comment on column core.job.reason is
  'Why the next or current run was first asked for.';
comment on column core.job.run_again is
  'A signal came during this run, so one more follows it.';
comment on column core.job.attempts is
  'Claims since the job last succeeded or was revived. Crashes count.';
comment on column core.job.lease is
  'Names the claim. Only its holder may store a result.';
comment on column core.job.last_error is
  'The cause of the latest failure; cleared only by a success.';
comment on column core.job.failing_since is
  'The first failure since the last success.';

create table core.operator_action (
  action_id bigint not null generated always as identity,
  acted_at timestamp with time zone not null default core.now(),
  actor text not null default core.actor(),
  verb text not null,
  subject text not null,
  note text,
  constraint operator_action_pkey PRIMARY KEY (action_id)
);
CREATE INDEX operator_action_subject_idx ON core.operator_action USING btree (subject);
CREATE CONSTRAINT TRIGGER forget_forecasts AFTER INSERT ON core.operator_action DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (new.verb = 'forget_forecasts'::text) EXECUTE FUNCTION ops.end_all_forecasts();
comment on table core.operator_action is
  'Every operator verb and change of a setting, with who called it. Never pruned.';

create table core.outbox (
  event_id bigint not null generated always as identity,
  stream text collate "C" not null,
  topic text not null,
  key bytea,
  value bytea,
  headers jsonb not null default '{}'::jsonb,
  created_at timestamp with time zone not null default core.now(),
  constraint outbox_pkey PRIMARY KEY (event_id)
) with (autovacuum_vacuum_scale_factor=0, autovacuum_vacuum_threshold=1000);
CREATE INDEX outbox_by_topic ON core.outbox USING btree (topic, event_id);
CREATE INDEX outbox_stream_event_id_idx ON core.outbox USING btree (stream, event_id);
comment on table core.outbox is
  'Events that Kafka has not yet confirmed. A row goes when its delivery report comes.';
comment on column core.outbox.stream is
  'The key of the PUBLISH job that sends it. A stream''s events leave in order.';
comment on column core.outbox.topic is
  'The topic''s default name, which a pod may be set to replace.';

create table core.postponed_signal (
  signal_id bigint not null generated always as identity,
  kind core.job_kind not null,
  keys text[] not null,
  reason text,
  haste core.haste not null,
  constraint postponed_signal_pkey PRIMARY KEY (kind, signal_id)
);
CREATE CONSTRAINT TRIGGER deliver_at_commit AFTER INSERT ON core.postponed_signal DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION core.deliver_new_signal();
comment on table core.postponed_signal is
  'Jobs that were asked for while their rows were locked. A claim queues them once they are free.';

create table core.settings (
  worker_lock_ttl interval not null default '00:05:00'::interval,
  max_job_attempts integer not null default 10,
  max_outbox_attempts integer not null default 20,
  retention interval not null default '90 days'::interval,
  constraint max_job_attempts_is_positive CHECK (max_job_attempts > 0),
  constraint max_outbox_attempts_is_positive CHECK (max_outbox_attempts > 0),
  constraint retention_is_1_day_to_100_years CHECK (retention >= '1 day'::interval AND retention <= '100 years'::interval),
  constraint worker_lock_ttl_is_1_second_to_1_day CHECK (worker_lock_ttl >= '00:00:01'::interval AND worker_lock_ttl <= '1 day'::interval)
);
CREATE UNIQUE INDEX settings_has_one_row ON core.settings USING btree ((true));
CREATE TRIGGER record_change AFTER UPDATE ON core.settings FOR EACH ROW EXECUTE FUNCTION core.record_settings_change();
comment on table core.settings is
  'One row. Change it with UPDATE; no restart is needed.';
comment on column core.settings.worker_lock_ttl is
  'The lease on a claimed job or start. A dead pod''s work is taken over after this long.';
comment on column core.settings.max_job_attempts is
  'Failures and crashes in a row after which a job is FAILED.';
comment on column core.settings.max_outbox_attempts is
  'Refusals after which an outgoing event is FAILED. A broker outage uses up none.';
comment on column core.settings.retention is
  'How long ended plans, their history and other settled records are kept.';

create table core.waiting_message (
  message_id bigint not null generated always as identity,
  role text not null,
  order_key text collate "C" not null,
  topic text not null,
  kafka_partition integer not null,
  kafka_offset bigint not null,
  key bytea,
  value bytea not null,
  received_at timestamp with time zone not null default core.now(),
  waiting_since timestamp with time zone not null default clock_timestamp(),
  retry_at timestamp with time zone,
  constraint waiting_message_pkey PRIMARY KEY (message_id)
);
CREATE UNIQUE INDEX waiting_message_once ON core.waiting_message USING btree (topic, kafka_partition, kafka_offset, sha256(value));
CREATE INDEX waiting_message_role_order_key_message_id_idx ON core.waiting_message USING btree (role, order_key, message_id);
comment on table core.waiting_message is
  'Kafka messages that met a lock or took too long. Pods try them again until they apply.';
comment on column core.waiting_message.role is
  'The role of the pod that applies it: signals, decisions or routes.';
comment on column core.waiting_message.order_key is
  'Its spacecraft, attempt or route. Messages with the same key are applied in the order in which they came.';
comment on column core.waiting_message.waiting_since is
  'When it came, by the real clock.';
comment on column core.waiting_message.retry_at is
  'When its lease or pause ends, by the real clock; null if untried.';
