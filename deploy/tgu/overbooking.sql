-- PLANNED plans give way when a station loses antennas, or when a plan that cannot be refused takes one.
begin;

create or replace function tgu.clear_overbooking(p_kpp_id text) returns void
language plpgsql set jit = off as $$
declare
  v_starts     timestamptz[];
  v_ends       timestamptz[];
  v_lacking    integer[];
  v_plan       record;
  v_in_the_way boolean;
  v_superseded uuid[] := array[]::uuid[];
  v_replan     text[] := array[]::text[];
begin
  -- The overbooked periods, and how many antennas each lacks. Counting again for each plan would be quadratic.
  select array_agg(lower(d.during)), array_agg(upper(d.during)), array_agg(d.needed - d.antennas)
  into v_starts, v_ends, v_lacking
  from (
    select * from tgu.antenna_demand(array(select h.contact from tgu.held_contact h where h.kpp_id = p_kpp_id)) d
    where d.needed > d.antennas
    order by d.during) d;

  -- A plan that follows a committed one goes last, because its spacecraft would be left with a gap.
  for v_plan in
    select h.plan_id, h.spacecraft_id, period.first, period.last
    from tgu.held_contact h
    join tgu.station s using (kpp_id),
      -- Each slice is taken once. The variable itself would be copied for every row.
      lateral (
        select width_bucket(h.contact_start, (select v_ends[:])) + 1,
          width_bucket(h.contact_end + s.turnaround - interval '1 microsecond', (select v_starts[:]))
      ) period (first, last)
    where h.kpp_id = p_kpp_id and not h.is_committed and period.first <= period.last
    order by
      h.start_time is not distinct from (
        select e.end_time from tgu.committed_end e where e.spacecraft_id = h.spacecraft_id),
      (select r.priority from tgu.settings, tgu.rules_of(h.spacecraft_id, settings) r),
      h.contact_start desc, h.spacecraft_id desc
  loop
    for i in v_plan.first .. v_plan.last loop
      v_in_the_way := v_lacking[i] > 0;
      exit when v_in_the_way;
    end loop;
    continue when not v_in_the_way;

    v_replan := v_replan || v_plan.spacecraft_id;
    -- A locked spacecraft issues nothing until tgu.resume_replans has brought it back here.
    continue when tgu.lock_free_spacecraft(array[v_plan.spacecraft_id], 1) = '{}';
    -- It may have been issued before the lock, and then keeps its antenna.
    continue when (select p.is_committed from tgu.planned_plan p where p.plan_id = v_plan.plan_id);
    v_superseded := v_superseded || v_plan.plan_id;
    for i in v_plan.first .. v_plan.last loop
      v_lacking[i] := v_lacking[i] - 1;
    end loop;
  end loop;

  if v_replan <> '{}' then
    update tgu.planned_plan p set status = 'SUPERSEDED', cause = 'NO_ANTENNA', updated_at = core.now()
    where p.plan_id = any (v_superseded) and p.status = 'PLANNED';
    perform tgu.replan_when_free(array(select distinct unnest(v_replan)), 'NO_ANTENNA');
  end if;
end $$;
comment on function tgu.clear_overbooking is
  'Under tgu.lock_antennas: supersedes PLANNED plans until a station''s contacts fit. Committed plans stand.';

create or replace function tgu.clear_overbooking_of(p_spacecraft_ids text[]) returns void
language plpgsql as $$
declare
  v_contacts tgu.contact[];
  v_plan_ids uuid[];
  v_kpp_id   text;
begin
  select array_agg(h.contact), array_agg(h.plan_id) into v_contacts, v_plan_ids
  from tgu.held_contact h
  where h.spacecraft_id = any (p_spacecraft_ids) and h.start_time > core.now() and not h.is_committed;

  for v_kpp_id in select distinct c.kpp_id from tgu.clashing_contacts(v_contacts, v_plan_ids) c loop
    perform tgu.lock_antennas();
    perform tgu.clear_overbooking(v_kpp_id);
  end loop;
end $$;
comment on function tgu.clear_overbooking_of is
  'Clears each station at which a PLANNED plan of these locked spacecraft has no antenna.';

create or replace function tgu.make_room_for_plan() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_contacts constant tgu.contact[] := array(select h.contact from tgu.held_contact h where h.plan_id = new.plan_id);
begin
  if v_contacts = '{}' then
    return null;
  elsif not tgu.lock_antennas() then
    return null;
  elsif exists (select from tgu.clashing_contacts(v_contacts, array[new.plan_id])) then
    perform tgu.clear_overbooking(v_contacts[1].kpp_id);
  end if;
  return null;
end $$;

-- A plan that was accepted elsewhere or late cannot be refused, and one that returns may have stood only because it
-- was committed. Both are dealt with at commit, so that an open transaction does not keep the antennas locked,
-- and from the history, so that what follows from a change is recorded after it.
drop trigger if exists make_room on tgu.status_change;
create constraint trigger make_room after insert on tgu.status_change deferrable initially deferred
for each row when (new.attempt_no is null and case
  when new.from_status in ('ISSUING', 'WAITING_DECISION', 'START_AMBIGUOUS', 'ACCEPTED') then new.to_status = 'PLANNED'
  else new.to_status = 'ACCEPTED'
end)
execute function tgu.make_room_for_plan();

revoke all on all routines in schema tgu from public;

commit;
