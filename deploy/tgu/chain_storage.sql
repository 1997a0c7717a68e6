-- Storing calculated chains.
begin;

drop function if exists tgu.replace_chain;

create or replace function tgu.waiting_links(p_spacecraft_id text)
returns table (plan_id uuid, link tgu.link)
language sql stable
begin atomic
  select p.plan_id, (p.start_time, p.end_time, p.kpp_id, p.end_kpp_id, p.contact_start, p.contact_end)::tgu.link
  from tgu.planned_plan p
  where p.spacecraft_id = p_spacecraft_id and p.start_time > core.now() and p.contact_start > (select core.now())
    and p.status = 'PLANNED'
  order by p.start_time;
end;
comment on function tgu.waiting_links is 'A spacecraft''s stored chain: the PLANNED plans that can still be issued.';

create or replace function tgu.is_sound_chain(p_spacecraft_id text, p_links tgu.link[]) returns boolean
language plpgsql stable as $$
declare
  v_committed tstzmultirange;
  v_starts    timestamptz[];
begin
  select range_agg(tstzrange(p.start_time, p.end_time)), coalesce(array_agg(p.start_time), '{}')
  into v_committed, v_starts
  from tgu.committed_plans_in(p_spacecraft_id, tstzrange(p_links[1].start_time, null)) p;

  return not exists (
    select from generate_subscripts(p_links, 1) i
    where case
      when p_links[i].end_time <= p_links[i].start_time or p_links[i].start_time < p_links[i - 1].end_time then true
      when p_links[i].start_time > p_links[i - 1].end_time and p_links[i - 1].end_time <> all (v_starts) then true
      else v_committed && tstzrange(p_links[i].start_time, p_links[i].end_time)
    end);
end $$;
comment on function tgu.is_sound_chain is
  'Each plan ends where the next or a committed one starts, and none overlaps a committed one.';

create or replace function tgu.unbookable_contacts(p_chains tgu.calculated_chain[]) returns tgu.contact[]
language plpgsql stable as $$
declare
  v_wanted   tgu.contact[];
  v_released uuid[];
begin
  select array_agg((c.key, l.kpp_id, l.contact_start, l.contact_end)::tgu.contact) filter (where l.plan_id is null),
    array_agg(l.plan_id) filter (where l.is_wanted is null)
  into v_wanted, v_released
  from unnest(p_chains) c, lateral (
    select kpp_id, contact_start, contact_end, stored.plan_id, wanted.is_wanted
    from (select *, true as is_wanted from unnest(c.links)) wanted
    full join (select w.plan_id, (w.link).* from tgu.waiting_links(c.key) w) stored
      using (start_time, end_time, kpp_id, contact_start, contact_end)) l;
  return array(select tgu.clashing_contacts(v_wanted, v_released));
end $$;
comment on function tgu.unbookable_contacts is
  'The new contacts of these chains that would find no antenna if the chains replaced the stored ones.';

-- One statement writes all the plans, because chains that swap antennas fit only together.
create or replace function tgu.replace_chains(p_chains tgu.calculated_chain[], p_cause text) returns void
language plpgsql as $$
declare
  v_now constant timestamptz := core.now();
begin
  update tgu.spacecraft_planning_state s set chain_version = s.chain_version + 1, refused_chains = 0, updated_at = v_now
  where s.spacecraft_id = any (array(select c.key from unnest(p_chains) c));

  -- It has no join that the planner could make quadratic. The offset keeps the look-up on the business key's index.
  with chain as materialized (
    select c.key, c.links, s.current_base_plan_id, s.chain_version,
      array(select tstzrange(l.start_time, l.end_time) from unnest(c.links) l) as periods,
      array(
        select coalesce((
          select p.plan_id
          from (
            select * from tgu.planned_plan p where (p.spacecraft_id, p.start_time) = (c.key, l.start_time) offset 0) p
          where (p.end_time, p.kpp_id) = (l.end_time, l.kpp_id)), core.new_id())
        from unnest(c.links) l) as plan_ids
    from unnest(p_chains) c,
      lateral (select * from tgu.spacecraft_planning_state s where s.spacecraft_id = c.key limit 1) s
  ), stored as (
    insert into tgu.planned_plan as p (
      plan_id, spacecraft_id, start_time, end_time, kpp_id, end_kpp_id, contact_start, contact_end,
      base_plan_id, chain_version)
    select c.plan_ids[l.ordinality], c.key, l.start_time, l.end_time, l.kpp_id, l.end_kpp_id,
      l.contact_start, l.contact_end, c.current_base_plan_id, c.chain_version
    from chain c, unnest(c.links) with ordinality l
    on conflict (spacecraft_id, start_time, end_time, kpp_id) do update
    set status = 'PLANNED', cause = excluded.cause, end_kpp_id = excluded.end_kpp_id, superseded_by_plan_id = null,
        contact_start = excluded.contact_start, contact_end = excluded.contact_end,
        base_plan_id = excluded.base_plan_id, chain_version = excluded.chain_version, updated_at = v_now
    where p.status = 'SUPERSEDED' or p.status = 'PLANNED' and (p.end_kpp_id, p.contact_start, p.contact_end)
      is distinct from (excluded.end_kpp_id, excluded.contact_start, excluded.contact_end)
  ), dropped as materialized (
    select old.plan_id, (
      select heir.plan_id from unnest(c.plan_ids, c.periods) heir (plan_id, during)
      where heir.during && old.during
      order by upper(heir.during * old.during) - lower(heir.during * old.during) desc, heir.during
      limit 1) as heir_id
    from chain c, lateral (
      select w.plan_id, tstzrange((w.link).start_time, (w.link).end_time) as during from tgu.waiting_links(c.key) w) old
    where old.plan_id <> all (c.plan_ids))
  update tgu.planned_plan p
  set status = 'SUPERSEDED', cause = p_cause, updated_at = v_now,
      superseded_by_plan_id = ((select jsonb_object_agg(d.plan_id, d.heir_id) from dropped d) ->> p.plan_id::text)::uuid
  where p.plan_id = any (array(select d.plan_id from dropped d));
end $$;
comment on function tgu.replace_chains is
  'Makes these the future PLANNED plans of locked spacecraft. '
  'The others are superseded by the plan that covers most of them.';

create or replace function tgu.read_chains(p_results jsonb) returns tgu.calculated_chain[]
language plpgsql stable as $$
declare
  v_now constant timestamptz := core.now();
begin
  return array(
    select (c.key, c.lease, c.revision, array(select l from unnest(c.links) l where l.contact_start > v_now))
      ::tgu.calculated_chain
    from jsonb_populate_recordset(null::tgu.calculated_chain, p_results) c);
end $$;
comment on function tgu.read_chains is 'A pod''s chains, less the plans whose contact has begun meanwhile.';

create or replace function tgu.store_chains(p_results jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_chains  constant tgu.calculated_chain[] := tgu.read_chains(p_results);
  v_keys    constant text[] := array(select c.key from unnest(v_chains) c);
  v_held    integer[];
  v_chain   record;
  v_limited boolean;
  v_free    tgu.calculated_chain[] := array[]::tgu.calculated_chain[];
  v_stored  text[] := array[]::text[];
  v_again   text[] := array[]::text[];
  v_soonest timestamptz;
begin
  perform tgu.lock_spacecraft(v_keys);
  v_held := core.held_items('REBUILD', v_keys, array(select c.lease from unnest(v_chains) c));

  for v_chain in
    select c.key, c.links, v_chains[c.ordinality] as whole, c.revision = s.revision as is_current, s.refused_chains,
      array(select w.link from tgu.waiting_links(c.key) w) as stored_links
    from unnest(v_chains) with ordinality c
    join tgu.spacecraft_planning_state s on s.spacecraft_id = c.key
    where c.ordinality = any (v_held)
    order by c.ordinality
  loop
    if not v_chain.is_current then
      v_again := v_again || v_chain.key;
      continue;
    elsif v_chain.links = v_chain.stored_links then
      v_stored := v_stored || v_chain.key;
      continue;
    elsif not tgu.is_sound_chain(v_chain.key, v_chain.links) then
      perform core.fail_job('REBUILD', v_chain.key, 'the chain is broken, or overlaps a committed plan');
      continue;
    end if;

    v_limited := coalesce(v_limited, tgu.lock_antennas());
    if not v_limited then
      v_free := v_free || v_chain.whole;
      v_stored := v_stored || v_chain.key;
    elsif tgu.unbookable_contacts(array[v_chain.whole]) = '{}' then
      perform tgu.replace_chains(array[v_chain.whole], 'RECALCULATED');
      v_stored := v_stored || v_chain.key;
      v_soonest := least(v_soonest, (
        select min(l.start_time) from unnest(v_chain.links || v_chain.stored_links) l
        where not (l = any (v_chain.links) and l = any (v_chain.stored_links))));
    else
      update tgu.spacecraft_planning_state s set refused_chains = s.refused_chains + 1
      where s.spacecraft_id = v_chain.key;
      -- Another pod was first, which is no failure. If it never ends, the calculation is at fault.
      if v_chain.refused_chains < 20 then
        v_again := v_again || v_chain.key;
      else
        perform core.fail_job('REBUILD', v_chain.key, 'the chain keeps asking for an antenna that is taken');
      end if;
    end if;
  end loop;

  if v_free <> '{}' then
    perform tgu.replace_chains(v_free, 'RECALCULATED');
  end if;
  perform core.requeue_jobs('REBUILD', v_again);
  perform core.complete_jobs('REBUILD', v_stored);
  if v_stored <> '{}' then
    perform tgu.replan_fleet_if_due(v_soonest);
  end if;
  perform core.wake('ISSUE');
end $$;
comment on function tgu.store_chains is
  'Finishes REBUILD jobs. A chain from an older revision, or whose antenna has been taken, is calculated again; '
  'an unchanged one writes no plan.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.store_chains to tgu_bridge;

commit;
