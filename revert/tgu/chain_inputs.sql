-- What the chain calculation is given.
begin;

drop function tgu.claim_rebuilds, tgu.chain_inputs, tgu.rebuild_inputs, tgu.inputs_for, tgu.holes,
  tgu.committed_plans_in;

create or replace view tgu.plan_recalculation_job as
select j.key collate "default" as spacecraft_id, j.status, j.reason,
  j.locked_by, j.locked_until, j.attempts, j.requested_at, j.updated_at, j.last_error
from core.job j
where j.kind = 'REBUILD';
comment on view tgu.plan_recalculation_job is 'Each spacecraft''s job of calculating its chain.';

create or replace view tgu.committed_end as
select s.spacecraft_id, p.end_time, p.end_kpp_id
from tgu.spacecraft_planning_state s
-- The limit keeps this a look-up by id, even in a query plan that was made while there were no plans.
cross join lateral (
  select p.end_time, p.end_kpp_id from tgu.planned_plan p
  where p.plan_id = coalesce(s.active_plan_id, s.current_base_plan_id) limit 1) p;
comment on view tgu.committed_end is
  'Where each spacecraft''s latest committed plan ends, which is where its chain begins.';

create type tgu.chain_input as (
  key text, lease uuid, lease_seconds integer, alone boolean, revision bigint, now timestamptz,
  target interval, delta interval, lead interval, tolerance interval,
  pass_kpp_ids text[], pass_starts timestamptz[], pass_ends timestamptz[],
  planned_starts timestamptz[], planned_ends timestamptz[], planned_kpp_ids text[], planned_end_kpp_ids text[],
  first_is_reopened boolean, spent_starts timestamptz[], committed_end timestamptz, committed_end_kpp_id text,
  stations_out text[]);

-- One statement, so the revision belongs to exactly these inputs.
create or replace function tgu.inputs_for(p_claims core.claim[]) returns setof tgu.chain_input
language plpgsql stable as $$
declare
  v_now          constant timestamptz := core.now();
  v_stations_out constant text[] := array(select o.kpp_id from tgu.outage_in_force o);
begin
  return query
  select j.key, j.lease, j.lease_seconds, j.alone, s.revision, v_now,
    r.target_plan_duration, r.target_plan_duration_delta, r.min_reissue_lead, r.pass_drift_tolerance,
    coalesce(pass.kpp_ids, '{}'), coalesce(pass.starts, '{}'), coalesce(pass.ends, '{}'),
    coalesce(plan.starts, '{}'), coalesce(plan.ends, '{}'), coalesce(plan.kpp_ids, '{}'),
    coalesce(plan.end_kpp_ids, '{}'),
    (select count(*) > 0 from tgu.plan_issue_attempt a where a.plan_id = plan.ids[1]),
    coalesce(plan.spent_starts, '{}'), last.end_time, last.end_kpp_id, v_stations_out
  from tgu.settings r, unnest(p_claims) j
  join tgu.spacecraft_planning_state s on s.spacecraft_id = j.key
  join tgu.spacecraft_snapshot c using (spacecraft_id)
  -- Passes fetched on a signal's word, before NSI listed the spacecraft, may be another's.
  left join tgu.spacecraft_visibility_snapshot v
    on v.spacecraft_id = s.spacecraft_id and v.norad_id = c.norad_id and c.active
  left join lateral (select * from tgu.committed_end e where e.spacecraft_id = s.spacecraft_id limit 1) last on true
  left join lateral (
    select v.pass_kpp_ids, v.pass_starts, v.pass_ends
    where not v.pass_kpp_ids && v_stations_out
    union all
    select array_agg(p.kpp_id), array_agg(lower(part)), array_agg(upper(part))
    from unnest(v.pass_kpp_ids, v.pass_starts, v.pass_ends) p (kpp_id, start_time, end_time),
      unnest(case when p.kpp_id = any (v_stations_out) then tgu.usable_parts(p.kpp_id, p.start_time, p.end_time)
                  else multirange(tstzrange(p.start_time, p.end_time)) end) part
    having v.pass_kpp_ids && v_stations_out
  ) pass (kpp_ids, starts, ends) on true
  cross join lateral (
    select array_agg(p.plan_id) filter (where p.waits), array_agg(p.start_time) filter (where p.waits),
      array_agg(p.end_time) filter (where p.waits), array_agg(p.kpp_id) filter (where p.waits),
      array_agg(p.end_kpp_id) filter (where p.waits),
      array_agg(p.start_time) filter (where p.status in ('EXPIRED', 'REJECTED'))
    from (
      select p.*, p.is_planned and p.start_time > v_now as waits from tgu.planned_plan p
      where p.spacecraft_id = s.spacecraft_id and p.start_time >= v_now - r.pass_drift_tolerance
      order by p.start_time) p
  ) plan (ids, starts, ends, kpp_ids, end_kpp_ids, spent_starts);
end $$;
comment on function tgu.inputs_for is
  'All that the calculation needs for these spacecraft. '
  'Passes lost to an outage are left out, and an inactive spacecraft has none.';

create or replace function tgu.chain_inputs(spacecraft_id text) returns setof tgu.chain_input
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select * from tgu.inputs_for(array[(spacecraft_id, null, null, null)::core.claim]);
end;
comment on function tgu.chain_inputs is 'What a rebuild of this spacecraft would be given now. It claims nothing.';

create or replace function tgu.claim_rebuilds(p_worker text, p_limit integer)
returns setof tgu.chain_input
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now    constant timestamptz := core.now();
  v_soon   constant timestamptz := (
    select v_now + s.notification_before_start + '1 minute' from tgu.settings s where s.issuing_enabled);
  -- A due plan waits for its rebuild, so these go ahead of a fleet-wide replan.
  v_urgent constant text[] := array(
    select p.spacecraft_id from tgu.planned_plan p
    where p.is_planned and p.start_time > v_now and p.start_time <= v_soon);
  v_claims constant core.claim[] := array(select core.claim_jobs('REBUILD', p_worker, p_limit, v_urgent));
begin
  return query select * from tgu.inputs_for(v_claims);
end $$;
comment on function tgu.claim_rebuilds is 'Leases REBUILD jobs, each with all that its calculation needs.';

drop view tgu.last_committed_plan;

revoke all on all routines in schema tgu from public;
grant select on tgu.plan_recalculation_job, tgu.committed_end to tgu_reader;
grant execute on function tgu.chain_inputs to tgu_reader, tgu_bridge;
grant execute on function tgu.claim_rebuilds to tgu_bridge;

commit;
