-- Time that no plan covers, and why.
begin;

create or replace view tgu.covering_plan as
select p.spacecraft_id, p.start_time, p.end_time, p.plan_id
from tgu.planned_plan p
join tgu.spacecraft_planning_state s using (spacecraft_id)
where p.end_time > core.now()
  and (p.is_committed or p.is_planned and p.contact_start > (select core.now()) and s.held_at is null);
comment on view tgu.covering_plan is
  'Committed plans that have not ended, and plans that can still be issued to a spacecraft that is not held.';

-- The planner expects 100 rows of unnest, which would set off a second of JIT compilation even in a small fleet.
create or replace function tgu.periods_of(p_periods tstzmultirange) returns setof tstzrange
language plpgsql immutable parallel safe rows 1 as $$
begin
  if not isempty(p_periods) then
    return query select unnest(p_periods);
  end if;
end $$;
comment on function tgu.periods_of is 'As unnest, for a multirange that seldom has more than one period.';

-- The limit lets ops.attention sort one day's plans rather than the whole lookahead's.
create or replace function tgu.gaps_before(p_limit timestamptz) returns table (spacecraft_id text, during tstzrange)
language sql stable
begin atomic
  select c.spacecraft_id, tstzrange(gap.start_time, gap.end_time)
  from tgu.spacecraft_snapshot c
  left join (
    select p.spacecraft_id, range_agg(tstzrange(p.start_time, p.end_time)) as covered
    from tgu.covering_plan p
    where p.start_time < (select p_limit)
    group by p.spacecraft_id) plans using (spacecraft_id),
    tgu.periods_of(multirange(tstzrange((select core.now()), (select p_limit))) - coalesce(plans.covered, '{}')) free,
    lateral (
      select
        -- A new spacecraft's time counts from its first plan.
        case when lower(free) > (select core.now()) then lower(free) else (
          select greatest(p.start_time, lower(free)) from tgu.planned_plan p
          where p.spacecraft_id = s.spacecraft_id and p.status <> 'SUPERSEDED'
          order by p.start_time limit 1) end,
        coalesce(nullif(upper(free), (select p_limit)), (
          -- Not from the view alone, whose index on end_time would read the whole fleet's plans for each gap.
          select p.start_time from tgu.planned_plan p
          where p.spacecraft_id = s.spacecraft_id and p.start_time >= (select p_limit)
            and (select true from tgu.covering_plan c where c.plan_id = p.plan_id)
          order by p.start_time limit 1)),
        -- A chain may stop up to two targets before the last known pass, and then later passes extend it.
        s.held_at is null and lower(free) > (select core.now()) and coalesce(
          (select v.visibility_to from tgu.spacecraft_visibility_snapshot v where v.spacecraft_id = s.spacecraft_id)
            - 2 * (select r.target_plan_duration from tgu.settings t, tgu.rules_of(s.spacecraft_id, t) r)
            <= lower(free), true)
      from tgu.spacecraft_planning_state s
      where s.spacecraft_id = c.spacecraft_id
      offset 0) gap (start_time, end_time, awaits_passes)
  where c.active and gap.start_time < upper(free) and (gap.end_time is not null or not gap.awaits_passes);
end;
comment on function tgu.gaps_before is 'The rows of tgu.gaps that begin before a time, unrounded.';

create or replace view tgu.gap_ahead as
select g.spacecraft_id, g.during,
  extract(epoch from least(upper(g.during), (select core.now() + '24 hours')) - lower(g.during)) / 3600 as hours
from tgu.gaps_before(core.now() + '24 hours') g;
comment on view tgu.gap_ahead is 'Gaps that begin in the next 24 hours, with the hours that each takes of those.';

create or replace view tgu.gap_causes as
select g.spacecraft_id, lower(g.during)::timestamptz(0) as start_time, upper(g.during)::timestamptz(0) as end_time,
  round(g.hours, 2) as hours, why.cause,
  case why.cause when 'outage' then outage.kpp_id when 'no antenna' then lost.kpp_id end as kpp_id
from tgu.settings r
cross join tgu.gap_ahead g
-- The contact that should have covered its start: that of a plan that was lost, or the one at the last plan's end.
left join lateral (
  select case when own.is_lost then p.status end as status,
    case when own.is_lost then p.kpp_id else p.end_kpp_id end as kpp_id,
    case when own.is_lost then tstzrange(p.contact_start, p.contact_end)
      else tstzrange(p.end_time, p.end_time + r.max_contact) end as contact
  from tgu.planned_plan p, lateral (select p.end_time > lower(g.during) as is_lost) own
  where p.spacecraft_id = g.spacecraft_id and p.start_time <= lower(g.during) and p.status <> 'SUPERSEDED'
  order by p.start_time desc
  limit 1) lost on true
left join lateral (
  select o.kpp_id from tgu.station_outage o
  where coalesce(o.lifted_at, 'infinity') > lower(lost.contact) and (
    o.kpp_id = lost.kpp_id and tstzrange(o.begins_at, o.ends_at) && lost.contact
    or upper_inf(g.during) and o.lifted_at is null and o.ends_at > lower(g.during) and (
      select o.kpp_id = any (v.pass_kpp_ids) from tgu.spacecraft_visibility_snapshot v
      where v.spacecraft_id = g.spacecraft_id))
  order by o.kpp_id is distinct from lost.kpp_id, o.kpp_id
  limit 1) outage on true
cross join lateral (
  select case
    when (select s.held_at is not null from tgu.spacecraft_planning_state s where s.spacecraft_id = g.spacecraft_id)
      then 'held'
    when (select j.last_error is not null from core.job j where j.kind = 'REBUILD' and j.key = g.spacecraft_id)
      then 'rebuild fails'
    when exists (
      select from tgu.spacecraft_downtime d
      where d.spacecraft_id = g.spacecraft_id and d.lifted_at is null and d.ends_at > lower(lost.contact)
        and (d.begins_at < upper(lost.contact) or upper_inf(g.during))) then 'downtime'
    when outage.kpp_id is not null then 'outage'
    when lost.status = 'REJECTED' then 'withdrawn'
    when lost.status is not null then 'expired'
    when exists (
      select from tgu.station s
      where s.kpp_id = lost.kpp_id and s.antennas <= (
        select count(*) from tgu.planned_plan p
        where p.kpp_id = s.kpp_id and (p.is_planned or p.is_committed)
          and p.contact_start < upper(lost.contact) + s.turnaround
          and p.contact_end > lower(lost.contact) - s.turnaround
          and p.contact_end < upper(lost.contact) + s.turnaround + r.max_contact)) then 'no antenna'
    else 'no pass'
  end as cause
  offset 0) why
order by 2, 1;
comment on view tgu.gap_causes is 'The gaps that begin in the next 24 hours, each with its likeliest cause.';
comment on column tgu.gap_causes.hours is 'Within the next 24 hours.';
comment on column tgu.gap_causes.cause is
  'The first that applies of: held, rebuild fails, downtime, outage, withdrawn, expired, no antenna, no pass.';
comment on column tgu.gap_causes.kpp_id is 'The station that is out, or has no antenna free.';

revoke all on all routines in schema tgu from public;
grant select on tgu.covering_plan, tgu.gap_ahead, tgu.gap_causes to tgu_reader;
grant execute on function tgu.periods_of, tgu.gaps_before to tgu_reader;

commit;
