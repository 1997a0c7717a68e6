-- The original planning service's tables and indexes, as far as replanning and decisions touch them.
create table spacecraft_planning_state (
  spacecraft_id        text primary key,
  current_base_plan_id uuid,
  active_plan_id       uuid,
  active_attempt_id    uuid,
  chain_version        bigint not null default 0,
  updated_at           timestamptz not null default now()
) with (fillfactor = 50);

create table spacecraft_visibility_snapshot (
  spacecraft_id text primary key,
  payload_json  text compression lz4 not null,
  payload_hash  text not null,
  fetched_at    timestamptz not null default now()
) with (fillfactor = 70);

create table planned_plan (
  plan_id          uuid primary key default gen_random_uuid(),
  spacecraft_id    text not null,
  start_time       timestamptz not null,
  end_time         timestamptz not null,
  kpp_id           text not null,
  status           text not null default 'PLANNED',
  issue_not_before timestamptz,
  base_plan_id     uuid,
  chain_version    bigint not null default 0,
  accepted_at      timestamptz,
  created_at       timestamptz not null default now(),
  updated_at       timestamptz not null default now(),
  unique (spacecraft_id, start_time, end_time, kpp_id)
);
-- Its two other indexes, on (spacecraft_id, start_time) and (plan_id, attempt_no), repeat unique ones and are left out.
create index on planned_plan (status, issue_not_before, start_time);

create table plan_issue_attempt (
  attempt_id        uuid primary key default gen_random_uuid(),
  plan_id           uuid not null references planned_plan,
  attempt_no        integer not null,
  status            text not null,
  decision_event_id uuid,
  decision_reason   text,
  finished_at       timestamptz,
  created_at        timestamptz not null default now(),
  updated_at        timestamptz not null default now(),
  unique (plan_id, attempt_no)
) with (fillfactor = 80);

create table plan_recalculation_job (
  spacecraft_id text primary key,
  status        text not null,
  reason        text,
  requested_at  timestamptz not null default now()
) with (fillfactor = 50);

create table processed_plan_decision_event (event_id uuid primary key, received_at timestamptz not null default now());
