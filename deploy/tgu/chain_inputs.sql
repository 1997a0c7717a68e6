-- What the chain calculation is given.
begin;

-- tgu.planning_input takes its place. The three functions that returned it are made again below.
drop type if exists tgu.chain_input cascade;

create or replace view tgu.plan_recalculation_job as
select j.key collate "default" as spacecraft_id, j.status, j.reason,
  j.locked_by, j.locked_until, j.attempts, j.requested_at, j.updated_at, j.last_error
from core.job j
where j.kind = 'REBUILD';
comment on view tgu.plan_recalculation_job is 'Each spacecraft''s job of calculating its chain.';

create or replace view tgu.last_committed_plan as
select s.spacecraft_id, p.end_time, p.end_kpp_id, p.contact_end
from tgu.spacecraft_planning_state s
cross join lateral (
  select p.* from (values (s.active_plan_id), (s.current_base_plan_id)) known (plan_id),
    -- The limit keeps this a look-up by id, even in a query plan that was made while there were no plans.
    lateral (
      select p.end_time, p.end_kpp_id, p.contact_end from tgu.planned_plan p where p.plan_id = known.plan_id limit 1) p
  order by p.end_time desc
  limit 1) p;
comment on view tgu.last_committed_plan is
  'Each spacecraft''s base or the plan of its open attempt, whichever is later.';

create or replace view tgu.committed_end as
select p.spacecraft_id, p.end_time, p.end_kpp_id from tgu.last_committed_plan p;
comment on view tgu.committed_end is
  'Where each spacecraft''s latest committed plan ends, which is where its chain begins.';

create or replace function tgu.committed_plans_in(p_spacecraft_id text, p_during tstzrange)
returns setof tgu.planned_plan
language plpgsql stable as $$
begin
  -- Written as committed_plans_never_overlap is, to use its index and not read the spacecraft's history.
  return query
  select p.* from (
    select * from tgu.planned_plan p
    where p.is_committed and hashtextextended(p.spacecraft_id, 0) = hashtextextended(p_spacecraft_id, 0)
      and tstzrange(p.start_time, p.end_time) && p_during
    offset 0) p
  where p.spacecraft_id = p_spacecraft_id
  order by p.start_time;
end $$;
comment on function tgu.committed_plans_in is 'A spacecraft''s committed plans that overlap a span of time.';

create or replace function tgu.holes(p_spacecraft_id text, p_vacated tstzmultirange) returns json
language plpgsql stable as $$
begin
  return (
    select json_agg(json_build_array(p.before, json_build_array(p.start_time, p.kpp_id)) order by p.start_time)
    from (
      select p.start_time, p.kpp_id, lag(p.end_time, 1, core.now()) over in_order as free_from,
        lag(json_build_array(p.end_time, p.end_kpp_id, p.contact_end)) over in_order as before
      from tgu.committed_plans_in(p_spacecraft_id, tstzrange(core.now(), null)) p
      window in_order as (order by p.start_time)) p
    where p_vacated && tstzrange(least(p.free_from, p.start_time), p.start_time));
end $$;
comment on function tgu.holes is
  'The free time before committed plans that a withdrawn or reissued plan had: [where it starts, where it ends].';

-- Stable, so the revision belongs to exactly these inputs.
create or replace function tgu.inputs_for(
  p_claims core.claim[], p_settings tgu.settings, p_outages tgu.outage_in_force[], p_network json)
returns setof tgu.planning_input
language plpgsql stable as $$
declare
  v_now          constant timestamptz := core.now();
  v_stations_out constant text[] := array(select o.kpp_id from unnest(p_outages) o);
begin
  return query
  select j.key, j.lease, j.lease_seconds, j.alone, case when row_number() over () = 1 then p_network end,
    s.revision, v_now, r.target_plan_duration, r.target_plan_duration_delta, p_settings.min_reissue_lead,
    p_settings.pass_drift_tolerance, p_settings.max_contact, p_settings.max_upload_ahead, r.priority,
    coalesce(pass.kpp_ids, '{}'), coalesce(pass.starts, '{}'), coalesce(pass.ends, '{}'),
    coalesce(plan.starts, '{}'), coalesce(plan.ends, '{}'), coalesce(plan.kpp_ids, '{}'),
    coalesce(plan.end_kpp_ids, '{}'), coalesce(plan.contact_starts, '{}'), coalesce(plan.contact_ends, '{}'),
    (select count(*) > 0 from tgu.plan_issue_attempt a where a.plan_id = plan.ids[1]),
    coalesce(plan.spent_starts, '{}'), coalesce(plan.spent_kpp_ids, '{}'),
    last.end_time, last.end_kpp_id, last.contact_end,
    case when upper(s.vacated) > v_now then tgu.holes(s.spacecraft_id, s.vacated) end, v_stations_out
  from unnest(p_claims) j
  join tgu.spacecraft_planning_state s on s.spacecraft_id = j.key
  join tgu.spacecraft_snapshot c using (spacecraft_id)
  cross join lateral (select r as whole, r.* from tgu.rules_of(s.spacecraft_id, p_settings) r limit 1) r
  left join tgu.usable_passes_of(r.whole, p_outages) pass on c.active
  left join lateral (
    select * from tgu.last_committed_plan e where e.spacecraft_id = s.spacecraft_id limit 1) last on true
  cross join lateral (
    select array_agg(p.plan_id) filter (where p.waits), array_agg(p.start_time) filter (where p.waits),
      array_agg(p.end_time) filter (where p.waits), array_agg(p.kpp_id) filter (where p.waits),
      array_agg(p.end_kpp_id) filter (where p.waits), array_agg(p.contact_start) filter (where p.waits),
      array_agg(p.contact_end) filter (where p.waits),
      array_agg(p.start_time) filter (where p.spent), array_agg(p.kpp_id) filter (where p.spent)
    from (
      select p.*, p.is_planned and p.contact_start > v_now as waits,
        -- A plan that has missed an early contact is as good as expired.
        p.status in ('EXPIRED', 'REJECTED') or p.is_planned and p.contact_start <= v_now and p.start_time > v_now
          as spent
      from tgu.planned_plan p
      where p.spacecraft_id = s.spacecraft_id and p.start_time >= v_now - p_settings.pass_drift_tolerance
      order by p.start_time) p
  ) plan (ids, starts, ends, kpp_ids, end_kpp_ids, contact_starts, contact_ends, spent_starts, spent_kpp_ids);
end $$;
comment on function tgu.inputs_for is
  'All that the calculation needs for these spacecraft, under these settings and outages. '
  'It gets only usable passes, and an inactive spacecraft has none.';

create or replace function tgu.rebuild_inputs(p_claims core.claim[]) returns setof tgu.planning_input
language plpgsql stable as $$
begin
  if p_claims <> '{}' then
    return query select * from tgu.inputs_for(p_claims, (select s from tgu.settings s),
      array(select o from tgu.outage_in_force o), tgu.network(array(select s.kpp_id from tgu.station s), '{}'));
  end if;
end $$;
comment on function tgu.rebuild_inputs is 'As things stand, with every contact that is held at a described station.';

create or replace function tgu.chain_inputs(spacecraft_id text) returns setof tgu.planning_input
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  select * from tgu.rebuild_inputs(array[(spacecraft_id, null, null, null)::core.claim]);
end;
comment on function tgu.chain_inputs is 'What a rebuild of this spacecraft would be given now. It claims nothing.';

create or replace function tgu.claim_rebuilds(p_worker text, p_limit integer)
returns setof tgu.planning_input
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now    constant timestamptz := core.now();
  v_soon   timestamptz;
  v_ahead  interval;
  v_urgent text[];
  v_claims core.claim[];
begin
  perform tgu.resume_replans();

  -- A due plan waits for its rebuild, so these go ahead of a fleet-wide replan.
  select v_now + s.notification_before_start + '1 minute', s.max_upload_ahead into v_soon, v_ahead
  from tgu.settings s where s.issuing_enabled;
  v_urgent := array(
    select p.spacecraft_id from tgu.planned_plan p
    where p.is_planned and p.start_time > v_now and p.start_time <= v_soon + v_ahead and p.contact_start <= v_soon);

  v_claims := array(select core.claim_jobs('REBUILD', p_worker, p_limit, v_urgent));
  return query select * from tgu.rebuild_inputs(v_claims);
end $$;
comment on function tgu.claim_rebuilds is 'Leases REBUILD jobs, each with all that its calculation needs.';

revoke all on all routines in schema tgu from public;
grant select on tgu.plan_recalculation_job, tgu.last_committed_plan, tgu.committed_end to tgu_reader;
grant execute on function tgu.chain_inputs to tgu_reader, tgu_bridge;
grant execute on function tgu.claim_rebuilds to tgu_bridge;

commit;
