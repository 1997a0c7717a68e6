-- Contacts, and the antennas that they need.
begin;

create or replace function tgu.is_station(p_kpp_id text) returns boolean
language sql stable
return exists (select from tgu.station s where s.kpp_id = p_kpp_id)
  or exists (select from tgu.spacecraft_visibility_snapshot v where p_kpp_id = any (v.pass_kpp_ids));
comment on function tgu.is_station is 'Whether a station is described, or some stored pass is over it.';

create or replace view tgu.contacts as
select p.kpp_id, p.contact_start, p.contact_end, p.spacecraft_id, p.status, p.plan_id
from tgu.planned_plan p
where p.end_time > core.now() and (p.is_planned or p.is_committed)
order by p.contact_start, p.kpp_id, p.spacecraft_id;
comment on view tgu.contacts is
  'The upload of each plan that is being flown or is still to come. tgu.planned_plan has the earlier ones.';
comment on column tgu.contacts.contact_end is 'The antenna stays busy for the station''s turnaround after this.';

-- A turnaround lasts an hour at most. The first condition is that of the index on contacts.
create or replace view tgu.held_contact as
select p.plan_id, p.spacecraft_id, p.kpp_id, p.contact_start, p.contact_end, p.start_time, p.end_time, p.status,
  p.is_committed, (p.spacecraft_id, p.kpp_id, p.contact_start, p.contact_end)::tgu.contact as contact
from tgu.planned_plan p
where (p.is_planned or p.is_committed) and p.contact_end > (select core.now() - interval '1 hour')
  and (p.is_committed or p.contact_start > (select core.now()));
comment on view tgu.held_contact is
  'Contacts that hold or will hold an antenna: those of committed plans, and of plans that can still be issued.';

create or replace function tgu.antenna_demand(p_contacts tgu.contact[])
returns table (kpp_id text, during tstzrange, needed integer, antennas integer)
language plpgsql stable as $$
begin
  return query
  select d.* from (
    select e.kpp_id, tstzrange(e.at, lead(e.at) over timeline), (sum(e.step) over timeline)::integer, s.antennas
    from (
      select c.kpp_id, edge.at, sum(edge.step) as step
      from unnest(p_contacts) c
      left join tgu.station s using (kpp_id),
        lateral (values (c.start_time, 1), (c.end_time + coalesce(s.turnaround, '0'), -1)) edge (at, step)
      group by c.kpp_id, edge.at) e
    left join tgu.station s using (kpp_id)
    window timeline as (partition by e.kpp_id order by e.at)) d (kpp_id, during, needed, antennas)
  where d.needed > 0;
end $$;
comment on function tgu.antenna_demand is
  'How many antennas these contacts need in each period, and how many the station has (null: no limit).';

create or replace function tgu.overbooked_times(p_contacts tgu.contact[])
returns table (kpp_id text, during tstzmultirange)
language sql stable
begin atomic
  select d.kpp_id, range_agg(d.during) from tgu.antenna_demand(p_contacts) d where d.needed > d.antennas group by 1;
end;

create or replace function tgu.network(p_kpp_ids text[], p_movable text[]) returns json
language plpgsql stable as $$
begin
  return json_build_object(
    'stations', (
      select coalesce(json_object_agg(s.kpp_id, json_build_array(s.antennas, extract(epoch from s.turnaround))), '{}')
      from tgu.station s),
    'contacts', array(
      select json_build_array(h.spacecraft_id, h.kpp_id, h.contact_start, h.contact_end)
      from tgu.held_contact h
      where h.kpp_id = any (p_kpp_ids) and (h.is_committed or h.spacecraft_id not in (select unnest(p_movable)))
      order by h.kpp_id, h.contact_start, h.spacecraft_id));
end $$;
comment on function tgu.network is
  'For the calculation: the described stations, and the contacts at these ones, less the PLANNED of p_movable.';

-- It counts by binary search, because tgu.antenna_demand takes three times as long on a large fleet's day.
create or replace view tgu.station_load as
select kpp_id, s.antennas, s.turnaround, coalesce(c.contacts, 0) as contacts, coalesce(busiest.needed, 0) as peak,
  busiest.at::timestamptz(0) as peak_at,
  round(100 * coalesce((
    select extract(epoch from sum(
      least(held.until + s.turnaround, (select core.now() + '24 hours')) - greatest(held.since, (select core.now()))))
    from unnest(c.starts, c.ends) held (since, until)), 0) / 86400 / s.antennas) as percent_busy
from (
  select c.kpp_id, count(*) as contacts, array_agg(c.contact_start) as starts, array_agg(c.contact_end) as ends
  from tgu.held_contact c
  where c.end_time > core.now() and c.contact_end > (select core.now())
    and c.contact_start < (select core.now() + '24 hours')
  group by c.kpp_id) c
full join tgu.station s using (kpp_id)
left join lateral (
  -- At each start, as many antennas are in use as contacts have begun and not yet freed theirs.
  select begun.at, begun.count::integer - width_bucket(begun.at,
    array(select unnest(c.ends) + coalesce(s.turnaround, '0') order by 1)) as needed
  from unnest(array(select unnest(c.starts) order by 1)) with ordinality begun (at, count)
  order by needed desc, begun.at
  limit 1) busiest on true
order by kpp_id;
comment on view tgu.station_load is 'Each station that is described or used, over the next 24 hours.';
comment on column tgu.station_load.antennas is 'Null until tgu.set_station describes it: it then has no limit.';
comment on column tgu.station_load.peak is 'The most antennas in use at once.';
comment on column tgu.station_load.percent_busy is 'The share of its antennas'' time that is booked, with turnarounds.';

revoke all on all routines in schema tgu from public;
grant select on tgu.contacts, tgu.held_contact, tgu.station_load to tgu_reader;
grant execute on function tgu.antenna_demand to tgu_reader;

commit;
