-- Storing a calculated chain.
begin;

drop function tgu.read_chains, tgu.replace_chains, tgu.unbookable_contacts, tgu.waiting_links;
comment on function tgu.is_sound_chain is null;

create or replace function tgu.is_sound_chain(p_spacecraft_id text, p_links tgu.link[]) returns boolean
language plpgsql stable as $$
begin
  return not exists (
    select from generate_subscripts(p_links, 1) i
    where p_links[i].end_time <= p_links[i].start_time or p_links[i].start_time <> p_links[i - 1].end_time
  ) and not exists (
    select from tgu.committed_end e where e.spacecraft_id = p_spacecraft_id and e.end_time > p_links[1].start_time);
end $$;

create or replace function tgu.replace_chain(p_spacecraft_id text, p_links tgu.link[]) returns void
language plpgsql as $$
declare
  v_now   constant timestamptz := core.now();
  v_state tgu.spacecraft_planning_state;
begin
  update tgu.spacecraft_planning_state s set chain_version = s.chain_version + 1, updated_at = v_now
  where s.spacecraft_id = p_spacecraft_id
  returning * into v_state;

  insert into tgu.planned_plan as p (
    spacecraft_id, start_time, end_time, kpp_id, end_kpp_id, base_plan_id, chain_version)
  select p_spacecraft_id, l.start_time, l.end_time, l.kpp_id, l.end_kpp_id, v_state.current_base_plan_id,
    v_state.chain_version
  from unnest(p_links) l
  on conflict (spacecraft_id, start_time, end_time, kpp_id) do update
  set status = 'PLANNED', cause = excluded.cause, end_kpp_id = excluded.end_kpp_id, superseded_by_plan_id = null,
      base_plan_id = excluded.base_plan_id, chain_version = excluded.chain_version, updated_at = v_now
  where p.status = 'SUPERSEDED' or (p.status = 'PLANNED' and p.end_kpp_id is distinct from excluded.end_kpp_id);

  with waiting as (
    select p.plan_id, tstzrange(p.start_time, p.end_time) as during,
      (p.start_time, p.end_time, p.kpp_id, p.end_kpp_id)::tgu.link = any (p_links) as kept
    from tgu.planned_plan p
    where p.spacecraft_id = p_spacecraft_id and p.start_time > v_now and p.status = 'PLANNED')
  update tgu.planned_plan p
  set status = 'SUPERSEDED', cause = 'RECALCULATED', updated_at = v_now,
      superseded_by_plan_id = (
        select heir.plan_id from waiting heir
        where heir.kept and heir.during && old.during
        order by upper(heir.during * old.during) - lower(heir.during * old.during) desc, heir.during
        limit 1)
  from waiting old
  where p.plan_id = old.plan_id and not old.kept;
end $$;
comment on function tgu.replace_chain is
  'Makes these the future PLANNED plans of a locked spacecraft. '
  'The others are superseded by the plan that covers most of them.';

create or replace function tgu.store_chains(p_results jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_chains constant tgu.calculated_chain[] :=
    array(select jsonb_populate_recordset(null::tgu.calculated_chain, p_results));
  v_keys   constant text[] := array(select c.key from unnest(v_chains) c);
  v_now    constant timestamptz := core.now();
  v_held   integer[];
  v_chain  record;
  v_stored text[] := array[]::text[];
  v_stale  text[] := array[]::text[];
begin
  perform tgu.lock_spacecraft(v_keys);
  v_held := core.held_items('REBUILD', v_keys, array(select c.lease from unnest(v_chains) c));

  for v_chain in
    select c.key, c.revision = s.revision as is_current,
      array(select l from unnest(c.links) l where l.start_time > v_now) as links,
      array(
        select (p.start_time, p.end_time, p.kpp_id, p.end_kpp_id)::tgu.link from tgu.planned_plan p
        where p.spacecraft_id = c.key and p.start_time > v_now and p.status = 'PLANNED'
        order by p.start_time) as stored_links
    from unnest(v_chains) with ordinality c
    join tgu.spacecraft_planning_state s on s.spacecraft_id = c.key
    where c.ordinality = any (v_held)
  loop
    if not v_chain.is_current then
      v_stale := v_stale || v_chain.key;
    elsif v_chain.links = v_chain.stored_links then
      v_stored := v_stored || v_chain.key;
    elsif tgu.is_sound_chain(v_chain.key, v_chain.links) then
      perform tgu.replace_chain(v_chain.key, v_chain.links);
      v_stored := v_stored || v_chain.key;
    else
      perform core.fail_job('REBUILD', v_chain.key, 'the chain is broken, or overlaps a committed plan');
    end if;
  end loop;

  perform core.requeue_jobs('REBUILD', v_stale);
  perform core.complete_jobs('REBUILD', v_stored);
  perform core.wake('ISSUE');
end $$;
comment on function tgu.store_chains is
  'Finishes REBUILD jobs. A chain from an older revision is calculated again; an unchanged one writes no plan.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.store_chains to tgu_bridge;

commit;
