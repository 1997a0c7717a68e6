-- Reading the fleet from NSI.
begin;

create or replace function tgu.queue_sync_if_due() returns integer
language plpgsql as $$
begin
  perform core.enqueue_at_commit('SYNC', '{fleet}', 'SCHEDULED')
  from tgu.settings s
  where s.external_update_enabled and not exists (
    select from core.job j
    where j.kind = 'SYNC' and (j.msg_id is not null or core.is_recent(j.updated_at, s.external_update_delay)));
  return found::integer;
end $$;

create or replace function tgu.request_sync() returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.record_action('request_sync', 'fleet');
  perform core.run_now('SYNC', '{fleet}', 'REQUESTED');
end $$;
comment on function tgu.request_sync is 'Reads the fleet from NSI now, and then every active spacecraft''s passes.';

create or replace function tgu.claim_syncs(p_worker text, p_limit integer) returns setof core.claim
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  select * from core.claim_jobs('SYNC', p_worker, p_limit);
end;
comment on function tgu.claim_syncs is 'Leases the SYNC job, if it is pending.';

create or replace function tgu.judge_platforms(p_platforms jsonb) returns setof tgu.platform
language sql stable
begin atomic
  select distinct on (p.norad_id)
    p.norad_id::text, p.norad_id, p.nsi_id, p.business_key, p.name, p.status, p.mission, p.valid_from, p.valid_to,
    (s.allowed_statuses is null or coalesce(p.status = any (s.allowed_statuses), false))
      and core.now() between coalesce(p.valid_from, '-infinity') and coalesce(p.valid_to, 'infinity') as allowed
  from jsonb_populate_recordset(null::tgu.platform, p_platforms) p, tgu.settings s
  order by p.norad_id, allowed desc, p.valid_from desc nulls last, p.nsi_id;
end;
comment on function tgu.judge_platforms is
  'Says which of NSI''s records are allowed now. Of several for one spacecraft, the allowed or else the latest counts.';

create or replace function tgu.store_platforms(p_platforms tgu.platform[], p_deactivated text[]) returns void
language plpgsql as $$
begin
  insert into tgu.spacecraft_snapshot as c (
    spacecraft_id, norad_id, nsi_id, business_key, name, status, mission, valid_from, valid_to, active)
  select p.* from unnest(p_platforms) p
  where p.active or exists (select from tgu.spacecraft_snapshot k where k.spacecraft_id = p.spacecraft_id)
  on conflict (spacecraft_id) do update
  set nsi_id = excluded.nsi_id, business_key = excluded.business_key, name = excluded.name, status = excluded.status,
      mission = excluded.mission, valid_from = excluded.valid_from, valid_to = excluded.valid_to,
      active = excluded.active, updated_at = excluded.updated_at
  where (c.nsi_id, c.business_key, c.name, c.status, c.mission, c.valid_from, c.valid_to, c.active)
    is distinct from (excluded.nsi_id, excluded.business_key, excluded.name, excluded.status, excluded.mission,
                      excluded.valid_from, excluded.valid_to, excluded.active);

  update tgu.spacecraft_snapshot c set active = false, updated_at = core.now()
  where c.spacecraft_id = any (p_deactivated) and c.active;

  update tgu.planned_plan p set status = 'SUPERSEDED', cause = 'DEACTIVATED', updated_at = core.now()
  where p.spacecraft_id = any (p_deactivated) and p.is_planned;
end $$;
comment on function tgu.store_platforms is
  'Stores NSI''s records. The caller has locked the spacecraft that this activates or deactivates.';

create or replace function tgu.follow_list(p_listed tgu.platform[], p_kept text[]) returns boolean
language plpgsql as $$
declare
  v_allowed     constant text[] := array(select p.spacecraft_id from unnest(p_listed) p where p.active);
  v_active      constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active);
  v_activated   constant text[] := array(select unnest(v_allowed) except select unnest(v_active));
  v_deactivated constant text[] := array(select unnest(v_active) except select unnest(v_allowed || p_kept));
  v_renumbered  constant text[] := array(
    select unnest(array[r.spacecraft_id, r.former_id]) from tgu.renumberings(p_listed) r);
  v_affected    constant text[] := v_activated || v_deactivated || v_renumbered;
  v_locked      text[];
  v_postponed   text[];
begin
  -- Not ON CONFLICT alone, which would wait for a row that an open transaction has changed.
  insert into tgu.spacecraft_planning_state (spacecraft_id)
  select id from unnest(v_activated) id
  where not exists (select from tgu.spacecraft_planning_state s where s.spacecraft_id = id)
  order by id
  on conflict do nothing;

  v_locked := tgu.lock_available_spacecraft(v_affected);
  v_postponed := array(select unnest(v_affected) except select unnest(v_locked));
  -- Once either side of a renumbering is stored, the next sync could not see it.
  if v_postponed && v_renumbered then
    v_postponed := v_postponed || v_renumbered;
  end if;

  perform tgu.hold_renumbered(r.spacecraft_id, r.nsi_id, r.former_id)
  from tgu.renumberings(p_listed) r
  where r.spacecraft_id not in (select unnest(v_postponed));

  perform tgu.store_platforms(
    array(select p from unnest(p_listed) p where p.spacecraft_id not in (select unnest(v_postponed))),
    array(select unnest(v_deactivated) except select unnest(v_postponed)));

  -- The refresh may find the same passes and ask for nothing. A spacecraft with none yet has nothing to plan from.
  perform tgu.replan(array(
    select v.spacecraft_id from tgu.spacecraft_visibility_snapshot v
    where v.spacecraft_id = any (v_activated || v_deactivated) and v.spacecraft_id not in (select unnest(v_postponed))),
    'ACTIVATED');
  return v_postponed = '{}';
end $$;
comment on function tgu.follow_list is
  'Makes the fleet what NSI lists, plus the spacecraft to keep. False if it had to leave out some that are locked.';

create or replace function tgu.apply_fleet(p_lease uuid, p_platforms jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_listed    constant tgu.platform[] := array(select tgu.judge_platforms(p_platforms));
  v_absent    text[];
  v_shortfall text;
  v_suspect   boolean;
  v_whole     boolean;
begin
  -- The job comes before the spacecraft here, which is safe because their locks are never queued for.
  if core.held_jobs('SYNC', '{fleet}', array[p_lease]) = '{}' then
    return;
  end if;

  -- A spacecraft whose id NSI has moved to another number is accounted for.
  v_absent := array(
    select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active
    except select p.spacecraft_id from unnest(v_listed) p
    except select r.former_id from tgu.renumberings(v_listed) r
    order by 1);
  v_shortfall := tgu.fleet_shortfall(
    (select count(*)::integer from tgu.spacecraft_snapshot c where c.active), cardinality(v_listed), cardinality(v_absent));
  v_suspect := tgu.doubt_reply(null, v_shortfall, p_absent_ids => v_absent);
  v_whole := tgu.follow_list(v_listed, case when v_suspect then v_absent else '{}' end);

  if v_suspect then
    perform core.fail_job('SYNC', 'fleet', v_shortfall);
  elsif v_whole then
    perform core.complete_jobs('SYNC', '{fleet}');
  else
    perform core.requeue_jobs('SYNC', '{fleet}', 10);
  end if;

  -- A sync that will soon run again refreshes only the passes that are due.
  perform core.enqueue_at_commit('REFRESH', array(
    select c.spacecraft_id
    from tgu.settings s, tgu.spacecraft_snapshot c
    where c.active and (v_whole and not v_suspect or not exists (
      select from tgu.spacecraft_visibility_snapshot v
      where v.spacecraft_id = c.spacecraft_id and core.is_recent(v.fetched_at, s.external_update_delay)))), 'NSI_SYNC');
end $$;
comment on function tgu.apply_fleet is
  'Finishes the SYNC job with NSI''s list. Of one that seems cut off, only what it states is applied.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.request_sync to tgu_operator;
grant execute on function tgu.claim_syncs, tgu.apply_fleet to tgu_bridge;

commit;
