begin;

create type tgu.plan_status as enum (
  'PLANNED', 'ISSUING', 'WAITING_DECISION', 'START_AMBIGUOUS', 'ACCEPTED', 'REJECTED', 'SUPERSEDED', 'EXPIRED');
comment on type tgu.plan_status is
$$PLANNED: waits for its time.
ISSUING: a pod is starting its process.
WAITING_DECISION: the process started.
START_AMBIGUOUS: nobody knows whether it started; never retried.
ACCEPTED: the spacecraft has it.
REJECTED: an operator withdrew it after it was accepted.
SUPERSEDED: no longer in the chain; it may come back.
EXPIRED: its time went by.$$;

create type tgu.attempt_status as enum ('STARTING', 'STARTED', 'AMBIGUOUS', 'ACCEPTED', 'REJECTED', 'FAILED');
comment on type tgu.attempt_status is
$$STARTING, STARTED and AMBIGUOUS are open, and block the spacecraft.
ACCEPTED and REJECTED are decisions.
FAILED: no process started, or decision_timeout closed it.$$;

-- Indexes name is_planned and is_committed, not status, so that the steps from ISSUING to ACCEPTED touch no index.
create table tgu.planned_plan (
  plan_id               uuid primary key default core.new_id(),
  spacecraft_id         text not null references tgu.spacecraft_snapshot,
  start_time            timestamptz not null,
  end_time              timestamptz not null,
  kpp_id                text not null,
  end_kpp_id            text,
  status                tgu.plan_status not null default 'PLANNED',
  cause                 text not null default 'CALCULATED',
  issue_not_before      timestamptz,
  base_plan_id          uuid,
  chain_version         bigint not null default 0,
  accepted_at           timestamptz,
  superseded_by_plan_id uuid,
  adopted               boolean not null default false,
  created_at            timestamptz not null default core.now(),
  updated_at            timestamptz not null default core.now(),
  is_planned            boolean generated always as (status = 'PLANNED') stored,
  is_committed          boolean generated always as (
    status in ('ISSUING', 'WAITING_DECISION', 'START_AMBIGUOUS', 'ACCEPTED')) stored,
  constraint uq_planned_plan_business_key unique (spacecraft_id, start_time, end_time, kpp_id),
  constraint plan_ends_after_it_starts check (end_time > start_time),
  constraint accepted_plan_says_when check (status <> 'ACCEPTED' or accepted_at is not null),
  -- By a 64-bit hash of the id, because GiST descends several times faster on a number than on text.
  constraint committed_plans_never_overlap exclude using gist (
    hashtextextended(spacecraft_id, 0) with =, tstzrange(start_time, end_time) with &&) where (is_committed)
) with (fillfactor = 80, autovacuum_vacuum_scale_factor = 0.01);
create index planned_plan_waiting on tgu.planned_plan (start_time) where is_planned;
create index planned_plan_end on tgu.planned_plan (end_time);

comment on table tgu.planned_plan is
  'A plan is a spacecraft, a start, an end and a station, and keeps one id for good.';
comment on column tgu.planned_plan.kpp_id is 'The station that uploads it, in the pass at its start.';
comment on column tgu.planned_plan.end_kpp_id is 'The station of the pass at its end.';
comment on column tgu.planned_plan.cause is 'Why it has this status.';
comment on column tgu.planned_plan.issue_not_before is 'Set when it, or the plan before it, came back.';
comment on column tgu.planned_plan.base_plan_id is 'The accepted plan that its chain was calculated from.';
comment on column tgu.planned_plan.adopted is 'Accepted under another service, so it has no attempts here.';
comment on column tgu.planned_plan.is_committed is
  'It is, or may be, on its way to the spacecraft. No rebuild touches it.';

create table tgu.plan_issue_attempt (
  attempt_id           uuid primary key default core.new_id(),
  plan_id              uuid not null references tgu.planned_plan on delete cascade,
  spacecraft_id        text not null,
  attempt_no           integer not null check (attempt_no > 0),
  status               tgu.attempt_status not null default 'STARTING',
  cause                text not null,
  claim                uuid not null,
  claimed_by           text not null,
  report_by            timestamptz not null,
  start_error          text,
  process_instance_key bigint,
  decision_event_id    uuid,
  decision_reason      text,
  started_at           timestamptz,
  finished_at          timestamptz,
  created_at           timestamptz not null default core.now(),
  updated_at           timestamptz not null default core.now(),
  is_open              boolean generated always as (status in ('STARTING', 'STARTED', 'AMBIGUOUS')) stored,
  constraint uq_plan_issue_attempt_no unique (plan_id, attempt_no),
  constraint settled_attempt_says_when check (is_open = (finished_at is null))
) with (fillfactor = 80, autovacuum_vacuum_scale_factor = 0.01);
create unique index one_open_attempt_per_spacecraft on tgu.plan_issue_attempt (spacecraft_id) where is_open;

comment on table tgu.plan_issue_attempt is 'One issue of a plan: at most one BPMN process instance.';
comment on column tgu.plan_issue_attempt.cause is 'Why it has this status.';
comment on column tgu.plan_issue_attempt.claim is
  'Chosen by the pod, to find the attempt again if the reply to its claim is lost.';
comment on column tgu.plan_issue_attempt.report_by is
  'The end of the lease: still STARTING then, it becomes AMBIGUOUS.';
comment on column tgu.plan_issue_attempt.start_error is 'What the gateway said, if not success.';
comment on column tgu.plan_issue_attempt.decision_reason is 'The decision''s reason, or the operator''s note.';

create table tgu.processed_plan_decision_event (
  event_id    uuid primary key,
  received_at timestamptz not null default core.now(),
  attempt_id  uuid not null references tgu.plan_issue_attempt on delete cascade,
  decision    tgu.attempt_status not null check (decision in ('ACCEPTED', 'REJECTED')),
  reason      text
);
create index on tgu.processed_plan_decision_event (attempt_id);
comment on table tgu.processed_plan_decision_event is
  'Every decision that named a real attempt. It was applied if the attempt''s decision_event_id names it, else stale.';

grant select on tgu.planned_plan, tgu.plan_issue_attempt, tgu.processed_plan_decision_event to tgu_reader;

commit;
