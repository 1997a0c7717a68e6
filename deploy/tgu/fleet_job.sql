-- The FLEET job, which improves all the chains that share antennas together.
begin;

create or replace function tgu.replan_fleet(p_reason text) returns void
language plpgsql as $$
begin
  if exists (select from tgu.station) then
    perform core.enqueue_at_commit('FLEET', '{fleet}', p_reason);
  end if;
end $$;
comment on function tgu.replan_fleet is 'Asks for the fleet job, unless no station has a limit.';

create or replace function tgu.replan_fleet_if_due(p_soonest_change timestamptz) returns void
language plpgsql as $$
begin
  if p_soonest_change < core.now() + '24 hours' then
    perform tgu.replan_fleet('CHAIN_CHANGED');
  elsif not exists (
    select from core.job j
    where j.kind = 'FLEET' and (j.msg_id is not null or j.updated_at > core.now() - interval '1 hour'))
  then
    perform tgu.replan_fleet('SCHEDULED');
  end if;
end $$;
comment on function tgu.replan_fleet_if_due is
  'After a rebuild: a change in the next 24 hours asks for the fleet job at once, and anything else once an hour.';

create or replace function tgu.claim_fleet(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean, spacecraft_ids text[])
language plpgsql security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_claim core.claim;
begin
  -- Rebuilds under way would void much of its result, so it gives them a few seconds.
  if exists (select from pgmq.q_tgu_fleet m where m.enqueued_at > clock_timestamp() - interval '10 seconds')
    and exists (select from core.job j where j.kind = 'REBUILD' and j.msg_id is not null and j.last_error is null)
  then
    return;
  end if;

  for v_claim in select * from core.claim_jobs('FLEET', p_worker, p_limit) loop
    -- A spacecraft that is locked, or whose rebuild fails, keeps its contacts while the others are planned around it.
    return query select (v_claim).*, tgu.lock_free_spacecraft(array(
      select c.spacecraft_id
      from tgu.spacecraft_snapshot c
      join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
      where c.active and v.pass_kpp_ids && array(select s.kpp_id from tgu.station s)
        and not exists (
          select from core.job j where j.kind = 'REBUILD' and j.key = c.spacecraft_id and j.last_error is not null)),
      null);
  end loop;
end $$;
comment on function tgu.claim_fleet is 'Leases the FLEET job, with the spacecraft that it may move.';

create or replace function tgu.store_fleet(p_lease uuid, p_results jsonb) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_chains  constant tgu.calculated_chain[] := tgu.read_chains(p_results);
  v_locked  constant text[] := tgu.lock_free_spacecraft(array(select c.key from unnest(v_chains) c), null);
  v_current tgu.calculated_chain[];
  v_broken  text;
  v_clashes tgu.contact[];
begin
  if core.held_jobs('FLEET', '{fleet}', array[p_lease]) = '{}' then
    return 0;
  end if;

  -- Each spacecraft is fenced by itself. In a large fleet some revision moves during every run.
  v_current := array(
    select c from unnest(v_chains) c join tgu.spacecraft_planning_state s on s.spacecraft_id = c.key
    where c.key in (select unnest(v_locked)) and c.revision = s.revision);
  v_broken := (select min(c.key) from unnest(v_current) c where not tgu.is_sound_chain(c.key, c.links));
  if v_broken is not null then
    perform core.fail_job('FLEET', 'fleet',
      format('the chain of %s is broken, or overlaps a committed plan', v_broken));
    return 0;
  end if;

  -- A spacecraft that stays behind keeps its antennas. Plans that counted on one are left out, for a rebuild to mend.
  perform tgu.lock_antennas();
  v_clashes := tgu.unbookable_contacts(v_current);
  perform tgu.replace_chains(array(
    select (c.key, c.lease, c.revision, array(
      select l from unnest(c.links) l
      where (c.key, l.kpp_id, l.contact_start, l.contact_end)::tgu.contact <> all (v_clashes)))::tgu.calculated_chain
    from unnest(v_current) c), 'FLEET_REPLANNED');

  -- A rebuild under way started from the chain before this one.
  update tgu.spacecraft_planning_state s set revision = s.revision + 1
  where s.spacecraft_id = any (array(select c.key from unnest(v_current) c));
  perform core.enqueue_at_commit('REBUILD', array(select c.spacecraft_id from unnest(v_clashes) c), 'NO_ANTENNA');

  perform core.complete_jobs('FLEET', '{fleet}');
  if cardinality(v_current) < cardinality(v_chains) then
    perform tgu.replan_fleet('SPACECRAFT_LEFT_OUT');
  end if;
  perform core.wake('ISSUE');
  return cardinality(v_current);
end $$;
comment on function tgu.store_fleet is
  'Finishes the FLEET job with the chains that it changed, and returns how many were stored. '
  'It waits for no spacecraft: one that is locked or has a newer revision is left to the next run.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.claim_fleet, tgu.store_fleet to tgu_bridge;

commit;
