-- Stations whose contacts may not all find an antenna.
begin;

create or replace view ops.station_finding as
with committed as materialized (
  select h.plan_id, h.spacecraft_id, h.kpp_id, h.status, h.contact, h.contact_start, h.contact_end,
    s.turnaround, s.described_at
  from tgu.held_contact h
  join tgu.station s using (kpp_id)
  where h.is_committed and h.end_time > core.now())
select 'STATION_OVERBOOKED' as kind, c.plan_id::text as subject,
  greatest(c.described_at, (select p.updated_at from tgu.planned_plan p where p.plan_id = c.plan_id)) as since,
  c.contact_start as act_by,
  format('%s is to get this plan from %s at %s, but committed plans need %s antennas then, and it has %s',
    c.spacecraft_id, c.kpp_id, core.iso(c.contact_start), max(d.needed), min(d.antennas)) as detail,
  case c.status
    when 'ACCEPTED' then format('select tgu.withdraw_plan(%L, ''<why>'');', c.plan_id)
    else '-- Its process is still at work. Have it reject the plan; if it accepts, this row offers to withdraw it.'
  end as remedy, null as remedy_for_all
from tgu.antenna_demand(array(select c.contact from committed c)) d
join committed c on c.kpp_id = d.kpp_id and d.during && tstzrange(c.contact_start, c.contact_end + c.turnaround)
where d.needed > d.antennas and upper(d.during) > (select core.now()) and c.contact_end > (select core.now())
group by c.plan_id, c.spacecraft_id, c.kpp_id, c.status, c.contact_start, c.described_at

union all
select 'ANTENNAS_UNKNOWN', l.kpp_id, null, null,
  format('Nobody has said how many antennas it has, and the plans of the next 24 hours need %s at once, at %s.',
    l.peak, core.iso(l.peak_at)),
  format('select tgu.set_station(%L, antennas => <how many>, turnaround => ''2 minutes'');', l.kpp_id), null
from tgu.station_load l
where l.antennas is null and l.peak > 1;
comment on view ops.station_finding is 'Part of ops.findings: stations that are overbooked, or may be.';

commit;
