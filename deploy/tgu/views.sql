-- What an operator looks at. Each view fits a terminal of 120 columns.
-- core.now() stands bare where it bounds an index scan, and in a subquery, to be read once, everywhere else.
begin;

create or replace view tgu.schedule_end as
select c.spacecraft_id, greatest(
  (select p.end_time from tgu.planned_plan p
   where p.spacecraft_id = c.spacecraft_id and p.start_time > (select core.now()) and p.status = 'PLANNED'
   order by p.start_time desc limit 1),
  (select e.end_time from tgu.committed_end e where e.spacecraft_id = c.spacecraft_id)) as end_time
from tgu.spacecraft_snapshot c;
comment on view tgu.schedule_end is 'Where each spacecraft''s last plan ends; null if it has none.';

create or replace view tgu.schedule as
select p.spacecraft_id, p.start_time::timestamptz(0),
  round(extract(epoch from p.end_time - p.start_time) / 3600, 1) as hours,
  p.kpp_id, p.status, p.plan_id
from tgu.planned_plan p
where p.end_time > core.now() and (p.is_planned or p.is_committed)
order by p.spacecraft_id, p.start_time;
comment on view tgu.schedule is 'The plans that are being flown or are still to come. tgu.planned_plan has the rest.';
comment on column tgu.schedule.kpp_id is 'The station that uploads it.';

-- As a subquery of tgu.fleet, its estimated cost would set off a JIT compilation that takes longer than the query.
create or replace function tgu.due_at(p_spacecraft_id text, p_start_time timestamptz) returns timestamptz
language sql stable strict
return (
  select min(i.due_at) from tgu.next_issue i where i.spacecraft_id = p_spacecraft_id and i.start_time = p_start_time);
comment on function tgu.due_at is 'When the next plan of a spacecraft, which starts at this time, is due.';

create or replace view tgu.fleet as
select c.spacecraft_id, left(c.name, 16) as name,
  case
    when not c.active then 'inactive'
    when s.held_at is not null then 'held'
    when s.active_attempt_id is not null then (
      select lower(a.status::text) from tgu.plan_issue_attempt a where a.attempt_id = s.active_attempt_id)
    else 'ready'
  end as state,
  right(live.flown_plan_id, 8) as plan, tgu.due_at(c.spacecraft_id, live.next_start)::timestamptz(0) as next_issue,
  round(extract(epoch from live.end_time - (select core.now())) / 3600, 1) as hours_left,
  date_trunc('second', (select core.now()) - v.fetched_at) as passes_age
from tgu.spacecraft_snapshot c
join tgu.spacecraft_planning_state s using (spacecraft_id)
left join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
left join (
  select p.spacecraft_id, max(p.end_time) as end_time,
    min(p.plan_id::text) filter (where p.status = 'ACCEPTED' and p.start_time <= (select core.now())) as flown_plan_id,
    min(p.start_time) filter (where p.is_planned and p.contact_start > (select core.now())) as next_start
  from tgu.planned_plan p
  where p.end_time > core.now() and (p.is_planned or p.is_committed)
  group by p.spacecraft_id) live using (spacecraft_id)
order by c.norad_id;
comment on view tgu.fleet is
  'A row per spacecraft: what it flies now, when it gets its next plan, and how old its passes are.';
comment on column tgu.fleet.name is 'Cut to 16 characters. tgu.spacecraft_snapshot has all that NSI said.';
comment on column tgu.fleet.state is
  'ready, held, inactive, or the status of its open attempt: starting, started, ambiguous.';
comment on column tgu.fleet.plan is 'The end of the id of the accepted plan that covers this moment.';
comment on column tgu.fleet.next_issue is 'When its next plan is due. tgu.next_issue says what that waits for.';
comment on column tgu.fleet.hours_left is 'Until its last plan ends.';
comment on column tgu.fleet.passes_age is 'Since ballistics last gave a good reply.';

create or replace view tgu.passes as
select v.spacecraft_id, p.kpp_id, p.start_time::timestamptz(0), p.end_time::timestamptz(0),
  round(extract(epoch from p.end_time - p.start_time) / 60, 1) as minutes,
  exists (
    select from tgu.outage_in_force o where o.kpp_id = p.kpp_id and o.during && tstzrange(p.start_time, p.end_time)
  ) as in_outage
from tgu.spacecraft_visibility_snapshot v,
  unnest(v.pass_kpp_ids, v.pass_starts, v.pass_ends) p (kpp_id, start_time, end_time);
comment on view tgu.passes is
  'Each pass in the last good reply from ballistics. Name a spacecraft: a large fleet has millions.';
comment on column tgu.passes.in_outage is 'A station outage touches it.';

create or replace view tgu.usable_passes as
select c.spacecraft_id, p.kpp_id, p.start_time::timestamptz(0), p.end_time::timestamptz(0),
  round(extract(epoch from p.end_time - p.start_time) / 60, 1) as minutes
from tgu.settings s, tgu.spacecraft_snapshot c, tgu.rules_of(c.spacecraft_id, s) own,
  tgu.usable_passes_of(own, array(select o from tgu.outage_in_force o)) u,
  unnest(u.kpp_ids, u.starts, u.ends) p (kpp_id, start_time, end_time);
comment on view tgu.usable_passes is
  'What outages, downtime and a spacecraft''s rules leave of its passes. Name a spacecraft.';

create or replace view tgu.history as
select h.changed_at::timestamptz(0), p.spacecraft_id, right(h.plan_id::text, 8) as plan, h.attempt_no as attempt,
  h.to_status as status, h.cause, split_part(h.actor, ' via ', 1) as login
from tgu.status_change h
join tgu.planned_plan p using (plan_id)
order by h.changed_at desc, h.change_id desc;
comment on view tgu.history is
  'Each change of status, newest first. Name a spacecraft or give a limit. From tgu.status_change.';
comment on column tgu.history.plan is 'The end of the plan''s id.';
comment on column tgu.history.attempt is 'The number of the attempt that changed; null where the plan itself did.';

create or replace view tgu.gaps as
select g.spacecraft_id, lower(g.during)::timestamptz(0) as start_time, upper(g.during)::timestamptz(0) as end_time,
  round(extract(epoch from upper(g.during) - lower(g.during)) / 3600, 1) as hours
from tgu.gaps_before('infinity') g
order by 2, 1;
comment on view tgu.gaps is
  'Time from now on that no plan covers, after an active spacecraft''s first plan. tgu.gap_causes says why.';
comment on column tgu.gaps.end_time is
  'Null if no plan follows: the spacecraft is held, has no plan left, or cannot use the passes that are known.';

-- Uploads that overlap are one row, found by sorting: as pairs they would grow with the square of the fleet.
create or replace view tgu.station_conflicts as
with upload as (
  select c.kpp_id, c.spacecraft_id, c.contact_start as start_time, c.contact_end as end_time
  from tgu.held_contact c
  where c.end_time > core.now() and c.contact_start < (select core.now() + '24 hours')
    and c.kpp_id not in (select s.kpp_id from tgu.station s)
), marked as (
  select u.*, u.start_time >= max(u.end_time) over (
    partition by u.kpp_id order by u.start_time, u.spacecraft_id rows between unbounded preceding and 1 preceding
  ) as finds_station_free
  from upload u
), numbered as (
  select m.*, count(*) filter (where m.finds_station_free) over (
    partition by m.kpp_id order by m.start_time, m.spacecraft_id) as busy_period
  from marked m)
select n.kpp_id, min(n.start_time)::timestamptz(0) as start_time, max(n.end_time)::timestamptz(0) as end_time,
  count(*) as uploads,
  array_to_string((array_agg(n.spacecraft_id order by n.start_time, n.spacecraft_id))[:4], ', ')
    || case when count(*) > 4 then ', ...' else '' end as spacecraft
from numbered n
group by n.kpp_id, n.busy_period
having count(distinct n.spacecraft_id) > 1 and max(n.end_time) > (select core.now())
order by 2, 1;
comment on view tgu.station_conflicts is
  'Periods of the next 24 hours in which contacts overlap at a station that nobody has described.';
comment on column tgu.station_conflicts.spacecraft is 'The first four, in order of start.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.due_at to tgu_reader;
grant select on tgu.schedule_end, tgu.schedule, tgu.fleet, tgu.passes, tgu.history, tgu.gaps, tgu.station_conflicts,
  tgu.usable_passes to tgu_reader;

commit;
