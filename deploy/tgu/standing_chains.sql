-- Most refreshes only move passes by seconds and add a few at the far end. A rebuild would then change nothing, and
-- cost twice what the refresh did. tests/py/db/test_standing_chains.py holds this shortcut to the calculation.
begin;

create or replace function tgu.boundary_pass(
  p_kpp_ids text[], p_starts timestamptz[], p_ends timestamptz[], p_kpp_id text, p_at timestamptz, p_tolerance interval)
returns table (start_time timestamptz, end_time timestamptz)
language sql stable rows 1
begin atomic
  select p_starts[i], p_ends[i]
  from (
    select array_position(p_kpp_ids, p_kpp_id,
      width_bucket(p_at - p_tolerance - interval '1 microsecond', p_starts) + 1)
    offset 0) next_of_station (i)
  where p_starts[i] <= p_at + p_tolerance and p_ends[i] > p_at + p_tolerance;
end;
comment on function tgu.boundary_pass is
  'Among passes in order of start, the station''s one that starts within the tolerance of a boundary and outlasts it.';

create or replace function tgu.standing_chains(p_replies tgu.fetched_passes[], p_ids text[]) returns text[]
language plpgsql stable as $$
declare
  v_now       constant timestamptz := core.now();
  v_settings  constant tgu.settings := (select s from tgu.settings s);
  v_outages   constant tgu.outage_in_force[] := array(select o from tgu.outage_in_force o);
  v_lead_ends constant timestamptz := v_now + v_settings.min_reissue_lead;
  v_tolerance constant interval := v_settings.pass_drift_tolerance;
  v_longest   constant interval := v_settings.max_contact;
begin
  return array(
    select reply.key
    from unnest(p_replies) reply
    -- Its last rebuild is done, and it has no withdrawn plan's time to fill.
    cross join lateral (
      select r as rules, r.target_plan_duration as target,
        r.target_plan_duration - r.target_plan_duration_delta as band_from,
        r.target_plan_duration + r.target_plan_duration_delta as band_to
      from tgu.spacecraft_snapshot c, tgu.spacecraft_planning_state s, core.job j, tgu.rules_of(reply.key, v_settings) r
      where (c.spacecraft_id, c.norad_id) = (reply.key, reply.norad_id) and c.active
        and s.spacecraft_id = reply.key and not s.vacated && tstzrange(v_now, null)
        and (j.kind, j.key, j.status) = ('REBUILD', reply.key, 'DONE')
      limit 1) craft
    cross join tgu.usable_among(reply.kpp_ids, reply.starts, reply.ends, craft.rules, v_outages) u
    -- Expired and rejected plans count against it, because they bar their starts.
    cross join lateral (
      select min(p.start_time) as start_time, max(p.end_time) as end_time, sum(p.length) as length,
        (array_agg(p.kpp_id))[1] as kpp_id, (array_agg(p.end_kpp_id))[count(*)] as end_kpp_id,
        min(pass.start_time) as first_pass_start,
        every(p.is_planned and p.contact_start = p.start_time and p.start_time > v_now and p.end_time > v_lead_ends
          and p.length between craft.band_from and craft.band_to
          and pass.start_time is not null and p.contact_end <= p.start_time + v_longest
          and least(pass.end_time, p.start_time + v_longest) - p.contact_end between -v_tolerance and v_tolerance)
          as every_plan_holds
      from (
        select p.*, p.end_time - p.start_time as length from tgu.planned_plan p
        where p.spacecraft_id = reply.key and p.start_time >= v_now - v_tolerance
          and p.status in ('PLANNED', 'EXPIRED', 'REJECTED')
        order by p.start_time) p
      left join tgu.boundary_pass(u.kpp_ids, u.starts, u.ends, p.kpp_id, p.start_time, v_tolerance) pass on true) chain
    left join lateral (
      select * from tgu.committed_end e where e.spacecraft_id = reply.key and e.end_time > v_now
      limit 1) committed on true
    where reply.key = any (p_ids) and chain.every_plan_holds and chain.length = chain.end_time - chain.start_time
      -- It goes on from the committed plan, or else no other pass could start it sooner.
      and case when committed.end_time is not null
        then (committed.end_time, committed.end_kpp_id) = (chain.start_time, chain.kpp_id)
        else width_bucket(chain.start_time, u.starts) - width_bucket(v_lead_ends, u.starts)
          <= (chain.first_pass_start > v_lead_ends and chain.first_pass_start <= chain.start_time)::integer end
      -- It ends on a pass, and no plan could follow.
      and exists (
        select from tgu.boundary_pass(u.kpp_ids, u.starts, u.ends, chain.end_kpp_id, chain.end_time, v_tolerance))
      and u.starts[cardinality(u.starts)] < chain.end_time + craft.band_from
      -- A constant view would offer boundaries of its own.
      and not exists (select from (select unnest(u.ends) - unnest(u.starts)) p (length) where p.length > craft.target));
end $$;
comment on function tgu.standing_chains is
  'Those of these spacecraft whose stored chain no other can beat on the reply''s passes: it starts as early and ends '
  'as late as any, and each plan lies in the band and still has its pass and contact.';

revoke all on all routines in schema tgu from public;

commit;
