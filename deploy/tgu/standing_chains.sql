-- Most refreshes only move passes by seconds and add a few at the far end. A rebuild would then change nothing, and
-- cost twice what the refresh did.
--
-- By docs/chain-rule.md, a chain with no time outside the band that keeps every stored plan can lose only to one that
-- starts sooner or ends later. Where neither is possible, the stored chain "stands". Any doubt means a rebuild.
-- tests/py/db/test_standing_chains.py holds this shortcut to the calculation.
--
-- Passes are arrays in order of start, so width_bucket(t, starts) counts those that start by t, with a binary search.
begin;

create or replace function tgu.boundary_pass(
  p_kpp_ids text[], p_starts timestamptz[], p_ends timestamptz[], p_kpp_id text, p_at timestamptz, p_tolerance interval)
returns table (start_time timestamptz, end_time timestamptz)
language sql stable rows 1
begin atomic
  select p_starts[i], p_ends[i]
  from (
    -- The station's first pass that does not start too early. The offset makes this one search, not three.
    select array_position(p_kpp_ids, p_kpp_id,
      width_bucket(p_at - p_tolerance - interval '1 microsecond', p_starts) + 1)
    offset 0) next_of_station (i)
  where p_starts[i] <= p_at + p_tolerance and p_ends[i] > p_at + p_tolerance;
end;
comment on function tgu.boundary_pass is
  'Among passes in order of start, the station''s one that starts within the tolerance of a boundary and outlasts it.';

create or replace function tgu.intact_chain(
  p_spacecraft_id text, p_kpp_ids text[], p_starts timestamptz[], p_ends timestamptz[],
  p_shortest interval, p_longest interval, p_tolerance interval, p_max_contact interval, p_now timestamptz)
returns table (
  start_time timestamptz, kpp_id text, end_time timestamptz, end_kpp_id text,
  first_pass_start timestamptz, first_plan_end timestamptz)
language sql stable rows 1
begin atomic
  select min(p.start_time), (array_agg(p.kpp_id))[1], max(p.end_time), (array_agg(p.end_kpp_id))[count(*)],
    min(pass.start_time), min(p.end_time)
  from (
    -- An expired or rejected plan bars its start, so it is read too, and fails the test below.
    select p.*, p.end_time - p.start_time as length from tgu.planned_plan p
    where p.spacecraft_id = p_spacecraft_id and p.start_time >= p_now - p_tolerance
      and p.status in ('PLANNED', 'EXPIRED', 'REJECTED')
    order by p.start_time) p
  left join tgu.boundary_pass(p_kpp_ids, p_starts, p_ends, p.kpp_id, p.start_time, p_tolerance) pass on true
  having sum(p.length) = max(p.end_time) - min(p.start_time)
    and every(
      p.is_planned and p.start_time > p_now and p.length between p_shortest and p_longest
      and pass.start_time is not null
      -- Its contact is the one that the calculation would give it, within the tolerance.
      and p.contact_start = p.start_time and p.contact_end <= p.start_time + p_max_contact
      and least(pass.end_time, p.start_time + p_max_contact) - p.contact_end between -p_tolerance and p_tolerance);
end;
comment on function tgu.intact_chain is
  'The ends of a spacecraft''s stored chain, if it has no gap and each plan lies in the band and still has its pass and '
  'contact among these passes. Otherwise no row.';

create or replace function tgu.standing_chains(p_replies tgu.fetched_passes[], p_ids text[]) returns text[]
language plpgsql stable as $$
declare
  v_now       constant timestamptz := core.now();
  v_settings  constant tgu.settings := (select s from tgu.settings s);
  v_outages   constant tgu.outage_in_force[] := array(select o from tgu.outage_in_force o);
  v_lead_ends constant timestamptz := v_now + v_settings.min_reissue_lead;
  v_tolerance constant interval := v_settings.pass_drift_tolerance;
  v_contact   constant interval := v_settings.max_contact;
begin
  return array(
    select reply.key
    from unnest(p_replies) reply
    -- The spacecraft is active, its last rebuild is done, and it has no withdrawn plan's time to fill.
    cross join lateral (
      select r as rules, r.target_plan_duration as target,
        r.target_plan_duration - r.target_plan_duration_delta as shortest_plan,
        r.target_plan_duration + r.target_plan_duration_delta as longest_plan
      from tgu.spacecraft_snapshot c, tgu.spacecraft_planning_state s, core.job j, tgu.rules_of(reply.key, v_settings) r
      where (c.spacecraft_id, c.norad_id) = (reply.key, reply.norad_id) and c.active
        and (j.kind, j.key, j.status) = ('REBUILD', reply.key, 'DONE')
        and s.spacecraft_id = reply.key and not (s.vacated && tstzrange(v_now, null))
      limit 1) craft
    cross join tgu.usable_among(reply.kpp_ids, reply.starts, reply.ends, craft.rules, v_outages) usable
    cross join tgu.intact_chain(reply.key, usable.kpp_ids, usable.starts, usable.ends,
      craft.shortest_plan, craft.longest_plan, v_tolerance, v_contact, v_now) chain
    left join lateral (
      select * from tgu.committed_end e where e.spacecraft_id = reply.key and e.end_time > v_now
      limit 1) committed on true
    where reply.key = any (p_ids)
      -- Only its start may lie within the lead.
      and chain.first_plan_end > v_lead_ends
      -- It cannot start sooner: it goes on from the committed plan, or no pass but its own starts between the lead
      -- and its start.
      and case when committed.end_time is not null
        then (committed.end_time, committed.end_kpp_id) = (chain.start_time, chain.kpp_id)
        else width_bucket(chain.start_time, usable.starts) - width_bucket(v_lead_ends, usable.starts)
          <= (chain.first_pass_start > v_lead_ends and chain.first_pass_start <= chain.start_time)::integer end
      -- It cannot end later: it ends on a pass, and the last pass is too near for another plan.
      and exists (
        select from tgu.boundary_pass(
          usable.kpp_ids, usable.starts, usable.ends, chain.end_kpp_id, chain.end_time, v_tolerance))
      and usable.starts[cardinality(usable.starts)] < chain.end_time + craft.shortest_plan
      -- No pass is a constant view, which would offer boundaries of its own.
      and not exists (
        select from (select unnest(usable.ends) - unnest(usable.starts)) pass (length)
        where pass.length > craft.target));
end $$;
comment on function tgu.standing_chains is
  'Those of these spacecraft whose stored chain no other can beat on the passes of their reply.';

revoke all on all routines in schema tgu from public;

commit;
