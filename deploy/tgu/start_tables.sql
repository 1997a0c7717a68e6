begin;

alter table tgu.settings add start_by_message boolean not null default false;
comment on column tgu.settings.start_by_message is
  'Start each process by a message, which is safe to send again. The deployed process must have that start event.';

alter table tgu.plan_issue_attempt
  add by_message     boolean not null default false,
  add sends          integer not null default 1,
  add resend_at      timestamptz generated always as (
    case when by_message and status = 'STARTING' then report_by end) stored,
  add looked_up_at   timestamptz,
  add instance_state text,
  add incident       text,
  add lookup_error   text,
  add constraint only_a_message_is_sent_again check (sends = 1 or by_message and sends > 1);
create index plan_issue_attempt_resend on tgu.plan_issue_attempt (resend_at) where resend_at is not null;

comment on column tgu.plan_issue_attempt.by_message is 'How it was first started. It keeps that way.';
comment on column tgu.plan_issue_attempt.sends is 'How many times a pod was told to send it.';
comment on column tgu.plan_issue_attempt.resend_at is 'When its message is due again. See tgu.next_resend.';
comment on column tgu.plan_issue_attempt.looked_up_at is 'When Camunda''s search was last asked about it.';
comment on column tgu.plan_issue_attempt.instance_state is
  'The state in which the search last showed its instance, such as ACTIVE, COMPLETED or TERMINATED.';
comment on column tgu.plan_issue_attempt.incident is 'The incident that its instance then had.';
comment on column tgu.plan_issue_attempt.lookup_error is 'Why the last search failed.';

create index planned_plan_next_contact on tgu.planned_plan (contact_start) where is_planned;

create type tgu.process_start as (
  attempt_id uuid, plan_id uuid, spacecraft_id text, start_time timestamptz, end_time timestamptz, kpp_id text,
  late_seconds double precision, start_within_seconds double precision,
  contact_start timestamptz, contact_end timestamptz, message_ttl_seconds double precision);
comment on type tgu.process_start is
  'One process to start: by a message if message_ttl_seconds is set. late_seconds is null for a resend. '
  'A pod that was frozen for longer than start_within_seconds reports NOT_SENT instead.';

create type tgu.lookup_result as (
  key text, lease uuid, attempt_id uuid, instance_keys bigint[], instance_state text, incident text, error text);
comment on type tgu.lookup_result is 'What Camunda''s search said of an attempt. instance_keys is null for a miss.';

commit;
