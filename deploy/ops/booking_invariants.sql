-- The invariant of tgu/booking, checked from the data with none of its code.
begin;

create or replace function ops.booking_breaches() returns setof ops.breach
language sql stable
begin atomic
  with contact as (
    select p.plan_id, p.kpp_id, s.antennas, p.contact_start, p.contact_end + s.turnaround as free_at,
      -- A spacecraft that was locked when the station changed keeps its plans until it is free.
      p.is_planned and not exists (select from tgu.postponed_replan r where r.spacecraft_id = p.spacecraft_id)
        as must_fit,
      -- Plans that were committed before the station changed stand, as do those accepted elsewhere or late.
      p.is_committed and p.cause not in ('ADOPTED', 'LATE_DECISION') and exists (
        select from tgu.plan_issue_attempt a
        where a.plan_id = p.plan_id and (a.is_open or a.status = 'ACCEPTED') and a.created_at > s.described_at)
        as was_issued_since
    from tgu.planned_plan p
    join tgu.station s using (kpp_id)
    where p.is_committed or p.is_planned and p.contact_start > core.now()
  ), moment as (
    select c.plan_id, c.kpp_id, c.antennas, edge.at, edge.step, sum(edge.step) over timeline as contacts,
      sum(edge.step * c.must_fit::integer) over timeline as planned,
      sum(edge.step * c.was_issued_since::integer) over timeline as issued
    from contact c, lateral (values (c.contact_start, 1), (c.free_at, -1)) edge (at, step)
    window timeline as (partition by c.kpp_id order by edge.at))
  select distinct 'no station is overbooked', m.kpp_id,
    format('contacts at %s: %s; antennas: %s', core.iso(m.at), m.contacts, m.antennas)
  from moment m
  where m.step = 1 and (m.contacts > m.antennas and m.planned > 0 or m.issued > m.antennas);
end;

revoke all on all routines in schema ops from public;

commit;
