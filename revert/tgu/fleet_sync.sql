-- Reading the fleet from NSI.
begin;

create or replace function tgu.queue_sync_if_due() returns integer
language plpgsql as $$
begin
  perform core.enqueue('SYNC', '{fleet}', 'SCHEDULED')
  from tgu.settings s
  where s.external_update_enabled and not exists (
    select from core.job j
    where j.kind = 'SYNC' and (j.msg_id is not null or j.updated_at > core.now() - s.external_update_delay));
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

create or replace function tgu.apply_fleet(p_lease uuid, p_platforms jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_listed      constant tgu.platform[] := array(select tgu.judge_platforms(p_platforms));
  v_allowed     constant text[] := array(select p.spacecraft_id from unnest(v_listed) p where p.active);
  v_active      constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active);
  v_activated   constant text[] := array(select unnest(v_allowed) except select unnest(v_active));
  v_deactivated constant text[] := array(select unnest(v_active) except select unnest(v_allowed));
begin
  -- A change of settings that is under way cannot see the spacecraft that this adds, so one waits for the other.
  perform from tgu.settings where v_activated <> '{}' for share;

  -- Creates or locks, in one pass in id order. The rest of the fleet goes on issuing meanwhile.
  insert into tgu.spacecraft_planning_state (spacecraft_id)
  select id from unnest(v_activated || v_deactivated) id
  where exists (select from core.job j where j.kind = 'SYNC' and j.lease = p_lease)
  order by id
  on conflict (spacecraft_id) do update set updated_at = excluded.updated_at where false;

  if core.held_jobs('SYNC', '{fleet}', array[p_lease]) = '{}' then
    return;
  elsif v_listed = '{}' and v_active <> '{}' then
    perform core.fail_job('SYNC', 'fleet',
      format('NSI answered with an empty list, while %s spacecraft are active', cardinality(v_active)));
    return;
  end if;

  insert into tgu.spacecraft_snapshot as c (
    spacecraft_id, norad_id, nsi_id, business_key, name, status, mission, valid_from, valid_to, active)
  select p.* from unnest(v_listed) p
  where p.active or exists (select from tgu.spacecraft_snapshot k where k.spacecraft_id = p.spacecraft_id)
  on conflict (spacecraft_id) do update
  set nsi_id = excluded.nsi_id, business_key = excluded.business_key, name = excluded.name, status = excluded.status,
      mission = excluded.mission, valid_from = excluded.valid_from, valid_to = excluded.valid_to,
      active = excluded.active, updated_at = excluded.updated_at
  where (c.nsi_id, c.business_key, c.name, c.status, c.mission, c.valid_from, c.valid_to, c.active)
    is distinct from (excluded.nsi_id, excluded.business_key, excluded.name, excluded.status, excluded.mission,
                      excluded.valid_from, excluded.valid_to, excluded.active);

  update tgu.spacecraft_snapshot c set active = false, updated_at = core.now()
  where c.spacecraft_id = any (v_deactivated) and c.active;

  update tgu.planned_plan p set status = 'SUPERSEDED', cause = 'DEACTIVATED', updated_at = core.now()
  where p.spacecraft_id = any (v_deactivated) and p.is_planned;

  perform core.complete_jobs('SYNC', '{fleet}');
  perform core.enqueue('REFRESH', v_allowed, 'NSI_SYNC');
  -- The refresh may find the same passes and ask for nothing. A spacecraft with none yet has nothing to plan from.
  perform tgu.replan(array(
    select v.spacecraft_id from tgu.spacecraft_visibility_snapshot v
    where v.spacecraft_id = any (v_activated || v_deactivated)), 'ACTIVATED');
end $$;
comment on function tgu.apply_fleet is 'Finishes the SYNC job with NSI''s list.';

drop function tgu.follow_list, tgu.store_platforms;

revoke all on all routines in schema tgu from public;
grant execute on function tgu.request_sync to tgu_operator;
grant execute on function tgu.claim_syncs, tgu.apply_fleet to tgu_bridge;

commit;
