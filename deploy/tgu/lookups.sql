-- The LOOKUP job: what Camunda's search knows of an attempt in doubt. Its key is the spacecraft.
-- The search lags and hides what the login may not see, so only a hit means anything.
begin;

create or replace function tgu.queue_lookups() returns void
language plpgsql as $$
declare
  v_now constant timestamptz := core.now();
begin
  -- The pause between two searches grows with the age of the doubt.
  perform core.enqueue('LOOKUP', array(
    select a.spacecraft_id
    from tgu.attempt_in_doubt d
    join tgu.plan_issue_attempt a using (attempt_id)
    left join core.job j on j.kind = 'LOOKUP' and j.key = a.spacecraft_id
    where j.msg_id is null and (a.looked_up_at is null
      or a.looked_up_at + least(greatest((a.looked_up_at - d.since) / 4, '2 seconds'), '1 minute') <= v_now)),
    'ATTEMPT_IN_DOUBT');
end $$;

create or replace function tgu.claim_lookups(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean, attempt_id uuid)
language plpgsql security definer set search_path = pg_catalog, pg_temp set jit = off as $$
#variable_conflict use_column
declare
  v_claims core.claim[] := array(select c from core.claim_jobs('LOOKUP', p_worker, p_limit) c);
begin
  -- Queued here rather than by the tick, so that nothing piles up where no pod has Camunda's address.
  if v_claims = '{}' then
    perform tgu.queue_lookups();
    v_claims := array(select c from core.claim_jobs('LOOKUP', p_worker, p_limit) c);
  end if;
  if v_claims = '{}' then
    return;
  end if;

  perform core.complete_jobs('LOOKUP', array(
    select c.key from unnest(v_claims) c
    where not exists (select from tgu.plan_issue_attempt a where a.spacecraft_id = c.key and a.is_open)));

  return query
  select c.key, c.lease, c.lease_seconds, c.alone, a.attempt_id
  from unnest(v_claims) c
  join tgu.plan_issue_attempt a on a.spacecraft_id = c.key and a.is_open;
end $$;
comment on function tgu.claim_lookups is 'Leases a search for each attempt in doubt that is due one.';

create or replace function tgu.store_lookups(p_results jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_results tgu.lookup_result[] := array(select jsonb_populate_recordset(null::tgu.lookup_result, p_results));
  v_held    text[];
begin
  perform tgu.lock_attempts(array(select r.attempt_id from unnest(v_results) r));
  v_held := core.held_jobs('LOOKUP',
    array(select r.key from unnest(v_results) r), array(select r.lease from unnest(v_results) r));
  v_results := array(select r from unnest(v_results) r where r.key = any (v_held));

  perform tgu.dispute_attempt(a.attempt_id,
    format('Camunda has the process instances %s for one attempt of %s',
      array_to_string(found.keys, ' and '), a.spacecraft_id))
  from unnest(v_results) r
  join tgu.plan_issue_attempt a using (attempt_id), lateral (
    select array_agg(distinct k) from unnest(r.instance_keys || a.process_instance_key) k where k is not null
  ) found (keys)
  where cardinality(found.keys) > 1;

  perform tgu.dispute_attempt(a.attempt_id,
    format('the attempt for %s was FAILED when Camunda showed process instance %s',
      a.spacecraft_id, r.instance_keys[1]))
  from unnest(v_results) r
  join tgu.plan_issue_attempt a using (attempt_id)
  where r.instance_keys is not null and a.status = 'FAILED' and a.started_at is null;

  update tgu.plan_issue_attempt a
  set looked_up_at = core.now(), lookup_error = left(r.error, 1000),
      process_instance_key = coalesce(a.process_instance_key, r.instance_keys[1]),
      instance_state = coalesce(left(r.instance_state, 40), a.instance_state),
      incident = case when r.instance_keys is null then a.incident else left(r.incident, 1000) end
  from unnest(v_results) r
  where a.attempt_id = r.attempt_id;

  perform tgu.advance_attempts(array(
    select a.attempt_id from unnest(v_results) r join tgu.plan_issue_attempt a using (attempt_id)
    where r.instance_keys is not null and a.status in ('STARTING', 'AMBIGUOUS')), 'STARTED', 'FOUND_IN_CAMUNDA');
  perform core.complete_jobs('LOOKUP', v_held);
end $$;
comment on function tgu.store_lookups is
  'A hit makes its attempt STARTED, and records the instance''s key, state and incident. A miss settles nothing.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.claim_lookups, tgu.store_lookups to tgu_bridge;

commit;
