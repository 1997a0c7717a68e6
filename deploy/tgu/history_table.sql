begin;

create function tgu.plan_may_become(p_from text) returns text[]
language sql immutable parallel safe
return case coalesce(p_from, 'new')
  when 'new'              then '{PLANNED, ACCEPTED}'::text[]
  when 'PLANNED'          then '{ISSUING, SUPERSEDED, EXPIRED}'
  when 'SUPERSEDED'       then '{PLANNED}'
  when 'ISSUING'          then '{WAITING_DECISION, START_AMBIGUOUS, ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'START_AMBIGUOUS'  then '{WAITING_DECISION, ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'WAITING_DECISION' then '{ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'ACCEPTED'         then '{REJECTED}'
  else '{}'
end;

create function tgu.attempt_may_become(p_from text) returns text[]
language sql immutable parallel safe
return case coalesce(p_from, 'new')
  when 'new'       then '{STARTING}'::text[]
  when 'STARTING'  then '{STARTED, AMBIGUOUS, ACCEPTED, REJECTED, FAILED}'
  when 'AMBIGUOUS' then '{STARTED, ACCEPTED, REJECTED, FAILED}'
  when 'STARTED'   then '{ACCEPTED, REJECTED, FAILED}'
  else '{}'
end;

create table tgu.status_change (
  plan_id     uuid not null,
  change_id   bigint generated always as identity,
  attempt_no  integer,
  changed_at  timestamptz not null default core.now(),
  from_status text,
  to_status   text not null,
  cause       text not null,
  actor       text not null default core.actor(),
  primary key (plan_id, change_id),
  constraint transition_is_legal check (to_status = any (
    case when attempt_no is null then tgu.plan_may_become(from_status) else tgu.attempt_may_become(from_status) end))
);
create index on tgu.status_change (changed_at);
comment on table tgu.status_change is
  'Every change of a plan''s or an attempt''s status. Triggers write it, so its constraint refuses an illegal one.';
comment on column tgu.status_change.attempt_no is 'Null for a change of the plan itself.';

revoke all on all routines in schema tgu from public;
grant select on tgu.status_change to tgu_reader;

commit;
