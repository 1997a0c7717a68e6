-- A station never has more contacts at once than antennas.
-- No constraint can count, so bookings take turns under a lock, and triggers count.
begin;

create or replace function tgu.lock_antennas(p_to_describe boolean default false) returns boolean
language plpgsql as $$
declare
  v_lock constant integer := 'tgu.station'::regclass::oid::integer;
begin
  -- Two locks, so that pods need not take turns while no station is described.
  if p_to_describe then
    perform pg_advisory_xact_lock(v_lock, 0);
  else
    perform pg_advisory_xact_lock_shared(v_lock, 0);
  end if;
  if not exists (select from tgu.station) then
    return false;
  elsif current_setting('transaction_isolation') not in ('read committed', 'read uncommitted') then
    perform core.refuse('TG409', 'antennas can be booked only in a READ COMMITTED transaction',
      'An older snapshot would miss the contacts that others have booked since.');
  end if;
  perform pg_advisory_xact_lock(v_lock, 1);
  return true;
end $$;
comment on function tgu.lock_antennas is
  'The last lock of a booking: its holder waits for no other. Returns whether any station has a limit.';

create or replace function tgu.clashing_contacts(p_wanted tgu.contact[], p_released uuid[]) returns setof tgu.contact
language plpgsql stable as $$
declare
  -- A contact lasts a day at most, which bounds the scan of the index.
  v_held constant tgu.contact[] := array(
    select distinct on (h.plan_id) h.contact
    from unnest(p_wanted) w
    join tgu.station s using (kpp_id),
      lateral (
        select h.plan_id, h.contact from tgu.held_contact h
        where h.kpp_id = w.kpp_id and h.contact_start < w.end_time + s.turnaround
          and h.contact_end > w.start_time - s.turnaround and h.contact_end < w.end_time + s.turnaround + '24 hours'
        offset 0) h
    where h.plan_id not in (select unnest(p_released)));
begin
  return query
  select w.*
  from tgu.overbooked_times(p_wanted || v_held) o
  join tgu.station s using (kpp_id)
  join unnest(p_wanted) w on w.kpp_id = o.kpp_id and o.during && tstzrange(w.start_time, w.end_time + s.turnaround);
end $$;
comment on function tgu.clashing_contacts is
  'Those of the wanted contacts that find no antenna, once the plans of p_released have given up theirs.';

create or replace function tgu.require_antennas(p_contacts tgu.contact[], p_plan_ids uuid[]) returns void
language plpgsql as $$
declare
  v_clash tgu.contact;
begin
  select * into v_clash from tgu.clashing_contacts(p_contacts, p_plan_ids) limit 1;
  if found then
    perform core.refuse('23P01', format('%s has no free antenna for %s at %s',
      v_clash.kpp_id, v_clash.spacecraft_id, core.iso(v_clash.start_time)), 'See tgu.contacts.');
  end if;
end $$;

create or replace function tgu.guard_new_contacts() returns trigger
language plpgsql as $$
begin
  if not exists (select from new_plans p where p.is_planned) then
    return null;
  elsif tgu.lock_antennas() then
    perform tgu.require_antennas(
      array_agg((p.spacecraft_id, p.kpp_id, p.contact_start, p.contact_end)::tgu.contact), array_agg(p.plan_id))
    from new_plans p
    where p.is_planned;
  end if;
  return null;
end $$;

create or replace function tgu.guard_moved_contact() returns trigger
language plpgsql as $$
begin
  if tgu.lock_antennas() then
    perform tgu.require_antennas(
      array[(new.spacecraft_id, new.kpp_id, new.contact_start, new.contact_end)::tgu.contact], array[new.plan_id]);
  end if;
  return null;
end $$;

create or replace trigger guard_new_contacts after insert on tgu.planned_plan
referencing new table as new_plans execute function tgu.guard_new_contacts();
create or replace trigger guard_moved_contact after update on tgu.planned_plan
for each row when (new.is_planned and (not (old.is_planned or old.is_committed)
  or (new.kpp_id, new.contact_start, new.contact_end) <> (old.kpp_id, old.contact_start, old.contact_end)))
execute function tgu.guard_moved_contact();

revoke all on all routines in schema tgu from public;

commit;
