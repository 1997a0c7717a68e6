begin;

create table tgu.spacecraft_planning_state (
  spacecraft_id        text primary key,
  current_base_plan_id uuid,
  active_plan_id       uuid,
  active_attempt_id    uuid,
  chain_version        bigint not null default 0,
  revision             bigint not null default 0,
  signalled_norad_id   bigint,
  held_at              timestamptz,
  hold_note            text,
  created_at           timestamptz not null default core.now(),
  updated_at           timestamptz not null default core.now(),
  constraint active_plan_has_an_attempt check ((active_plan_id is null) = (active_attempt_id is null)),
  constraint hold_has_a_note check ((held_at is null) = (hold_note is null))
) with (fillfactor = 40);
comment on table tgu.spacecraft_planning_state is
  'One row per spacecraft, and its lock: whatever changes a spacecraft''s plans locks this row first.';
comment on column tgu.spacecraft_planning_state.current_base_plan_id is 'The latest ACCEPTED plan.';
comment on column tgu.spacecraft_planning_state.active_attempt_id is
  'The open attempt. No plan is issued while there is one.';
comment on column tgu.spacecraft_planning_state.chain_version is 'Counts the changes of the stored chain.';
comment on column tgu.spacecraft_planning_state.revision is
  'Moves with every input of the calculation. A chain from an older revision is refused.';
comment on column tgu.spacecraft_planning_state.signalled_norad_id is
  'From a Kafka signal, while NSI has not listed it.';
comment on column tgu.spacecraft_planning_state.held_at is 'Since when an operator holds back its plans.';

create table tgu.spacecraft_snapshot (
  spacecraft_id text primary key references tgu.spacecraft_planning_state,
  norad_id      bigint not null,
  nsi_id        text,
  business_key  text,
  name          text,
  status        text,
  mission       text,
  valid_from    timestamptz,
  valid_to      timestamptz,
  active        boolean not null default true,
  created_at    timestamptz not null default core.now(),
  updated_at    timestamptz not null default core.now()
);
comment on table tgu.spacecraft_snapshot is 'Every spacecraft that NSI has ever allowed, as it last described it.';
comment on column tgu.spacecraft_snapshot.active is 'Allowed at the last sync. Only active spacecraft get plans.';

-- Passes are arrays because they are only ever replaced together: a refresh writes one row, not hundreds.
create table tgu.spacecraft_visibility_snapshot (
  spacecraft_id   text primary key references tgu.spacecraft_planning_state on delete cascade,
  norad_id        bigint not null,
  payload_json    text compression lz4 not null,
  payload_hash    text not null,
  fetched_at      timestamptz not null,
  visibility_from timestamptz,
  visibility_to   timestamptz,
  windows_count   integer generated always as (cardinality(pass_starts)) stored,
  pass_kpp_ids    text[] compression lz4 not null,
  pass_starts     timestamptz[] compression lz4 not null,
  pass_ends       timestamptz[] compression lz4 not null,
  created_at      timestamptz not null default core.now(),
  updated_at      timestamptz not null default core.now(),
  constraint pass_arrays_line_up
    check (cardinality(pass_kpp_ids) = cardinality(pass_starts) and cardinality(pass_ends) = cardinality(pass_starts))
) with (fillfactor = 70);
comment on table tgu.spacecraft_visibility_snapshot is
  'The last good reply from ballistics. tgu.passes shows it as rows.';
comment on column tgu.spacecraft_visibility_snapshot.payload_json is 'The body exactly as received.';
comment on column tgu.spacecraft_visibility_snapshot.payload_hash is 'Its SHA-256, in hex.';
comment on column tgu.spacecraft_visibility_snapshot.visibility_from is 'The start of the first pass.';
comment on column tgu.spacecraft_visibility_snapshot.visibility_to is 'The end of the last pass.';

create table tgu.station_outage (
  outage_id bigint generated always as identity primary key,
  kpp_id    text not null,
  begins_at timestamptz not null,
  ends_at   timestamptz not null check (ends_at > begins_at),
  note      text not null,
  lifted_at timestamptz
);
create index station_outage_in_force on tgu.station_outage (ends_at) where lifted_at is null;
comment on table tgu.station_outage is
  'Times at which a station cannot upload. ends_at is infinity until further notice.';

grant select on tgu.spacecraft_planning_state, tgu.spacecraft_snapshot, tgu.spacecraft_visibility_snapshot,
  tgu.station_outage to tgu_reader;

commit;
