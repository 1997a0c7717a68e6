-- The steps that tgu.status_change accepts.
begin;

create or replace function tgu.plan_may_become(p_from text) returns text[]
language sql immutable parallel safe
return case coalesce(p_from, 'new')
  when 'new'              then '{PLANNED, ACCEPTED}'::text[]
  when 'PLANNED'          then '{ISSUING, SUPERSEDED, EXPIRED, ACCEPTED}'
  when 'SUPERSEDED'       then '{PLANNED, ACCEPTED}'
  when 'ISSUING'          then '{WAITING_DECISION, START_AMBIGUOUS, ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'START_AMBIGUOUS'  then '{WAITING_DECISION, ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'WAITING_DECISION' then '{ACCEPTED, PLANNED, EXPIRED, SUPERSEDED}'
  when 'ACCEPTED'         then '{REJECTED, PLANNED}'
  when 'EXPIRED'          then '{ACCEPTED}'
  when 'REJECTED'         then '{ACCEPTED}'
  else '{}'
end;

create or replace function tgu.attempt_may_become(p_from text) returns text[]
language sql immutable parallel safe
return case coalesce(p_from, 'new')
  when 'new'       then '{STARTING}'::text[]
  when 'STARTING'  then '{STARTED, AMBIGUOUS, ACCEPTED, REJECTED, FAILED}'
  when 'AMBIGUOUS' then '{STARTED, ACCEPTED, REJECTED, FAILED}'
  when 'STARTED'   then '{ACCEPTED, REJECTED, FAILED}'
  when 'FAILED'    then '{ACCEPTED}'
  when 'REJECTED'  then '{ACCEPTED}'
  else '{}'
end;

commit;
