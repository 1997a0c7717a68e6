-- Opportunities beside the plans: which can still be tasked, by when, and which requests cannot be met.
begin;

-- No `set` clause, so that the planner inlines it.
create or replace function ops.tasking_of(
  p_spacecraft_id text, p_start_time timestamptz, p_end_time timestamptz, p_best_time timestamptz)
returns table (plan_id uuid, plan_end timestamptz, issued_at timestamptz, tasking text, due_at timestamptz)
language sql stable
begin atomic
  select p.plan_id, p.end_time, p.issued_at,
    case
      when exists (select from tgu.spacecraft_snapshot c where c.spacecraft_id = p_spacecraft_id and not c.active)
        or exists (
          select from tgu.spacecraft_downtime d
          where d.spacecraft_id = p_spacecraft_id and d.lifted_at is null
            and d.begins_at <= p_start_time and d.ends_at >= p_end_time) then 'UNAVAILABLE'
      when p.is_committed then 'TOO_LATE'
      when exists (
        select from tgu.spacecraft_planning_state s, tgu.settings r
        where s.spacecraft_id = p_spacecraft_id and (s.held_at is not null or not r.issuing_enabled)) then 'HELD'
      when p.plan_id is not null then 'OPEN'
      else 'NO_PLAN'
    end,
    p.due_at
  from (select) one_row
  left join lateral (
    select p.plan_id, p.end_time, p.is_committed,
      (select u.due_at from tgu.coming_upload u where u.plan_id = p.plan_id) as due_at,
      case when p.is_committed then coalesce(
        (select max(a.created_at) from tgu.plan_issue_attempt a where a.plan_id = p.plan_id), p.accepted_at)
      end as issued_at
    from (
      -- Live plans do not overlap, so only the last one to start can hold the time.
      select p.plan_id, p.end_time, p.is_committed, p.contact_start, p.accepted_at
      from tgu.planned_plan p
      where p.spacecraft_id = p_spacecraft_id and p.start_time <= p_best_time and (p.is_planned or p.is_committed)
      order by p.start_time desc limit 1) p
    where p.end_time > p_best_time and (p.is_committed or p.contact_start > (select core.now()))) p on true;
end;
comment on function ops.tasking_of is 'The plan that holds an opportunity''s best time, and whether it can be tasked.';

create or replace view ops.opportunity_tasking as
select o.*, t.*
from imaging.stored_opportunity o, ops.tasking_of(o.spacecraft_id, o.start_time, o.end_time, o.best_time) t;
comment on view ops.opportunity_tasking is 'Each stored opportunity with the plan that holds its best time.';

create or replace view ops.opportunities as
select t.request_id, t.spacecraft_id, t.start_time, t.end_time, t.best_time, t.off_nadir, t.reachable_percent,
  t.tasking, (case t.tasking when 'OPEN' then t.due_at end)::timestamptz(0) as order_by, t.plan_id
from imaging.current_forecast f
join ops.opportunity_tasking t using (request_id)
where t.end_time > (select core.now());
comment on view ops.opportunities is 'imaging.opportunity beside the plans.';
comment on column ops.opportunities.tasking is
$$OPEN: its plan is PLANNED, so it can be tasked until order_by.
TOO_LATE: its plan is committed.
HELD: its spacecraft is held or issuing is off, so nothing is issued until an operator ends that.
NO_PLAN: no plan holds it, yet or at all.
UNAVAILABLE: its spacecraft is inactive or in a downtime.$$;
comment on column ops.opportunities.order_by is 'When its plan is due to be issued.';

create or replace view ops.useful_opportunity as
-- The service samples an area, so its percent may be a few points low.
select t.request_id, t.start_time, t.of_km2 * least(t.reachable_percent + 3, 100) / 100 as km2
from ops.opportunity_tasking t
join imaging.request r using (request_id)
where t.tasking <> 'UNAVAILABLE'
  and t.end_time > (select core.now() - s.passport_delay from imaging.settings s)
  -- What a plan holds is not known here: one that was issued after the request came may well image it.
  and (t.tasking <> 'TOO_LATE' or t.issued_at >= r.created_at or t.plan_end < t.end_time);
comment on view ops.useful_opportunity is
  'The opportunities that may yet earn their request area, and how much at most.';

create or replace function ops.attainable_percent(p_request_id uuid) returns double precision
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set jit = off as $$
declare
  v_request imaging.request;
  v_km2     double precision;
  v_more    double precision;
begin
  select r.* into v_request
  from imaging.request r join imaging.current_forecast f using (request_id)
  where r.request_id = p_request_id and f.is_of_remaining_area and f.known_until >= r.ends_at;
  if not found then
    return null;
  end if;

  v_km2 := case when v_request.match_count > 0 then imaging.awaiting_km2(p_request_id) else 0 end;
  for v_more in select u.km2 from ops.useful_opportunity u where u.request_id = p_request_id order by u.start_time desc
  loop
    v_km2 := v_km2 + v_more;
    exit when v_km2 >= v_request.remaining_km2;
  end loop;
  -- A real holds seven digits.
  return least(v_request.covered_percent + 100.001 * v_km2 / v_request.area_km2, 100);
end $$;
comment on function ops.attainable_percent is
  'The most that a request can reach if every opportunity that is left is used in full and none overlap. '
  'Null unless its forecast is up to date and reaches its end.';

create or replace view ops.outlook as
select r.request_id, r.name, r.ends_at::timestamptz(0), r.covered_percent, r.coverage_required_percent,
  round(ops.attainable_percent(r.request_id)::numeric, 1) as attainable_percent,
  next.spacecraft_id, next.start_time as next_taskable, next.order_by
from imaging.current_forecast f
join imaging.request r using (request_id)
left join lateral (
  select t.spacecraft_id, t.start_time, t.due_at::timestamptz(0) as order_by from ops.opportunity_tasking t
  where t.request_id = r.request_id and t.end_time > (select core.now())
    and (t.tasking = 'OPEN' or t.tasking = 'NO_PLAN' and t.best_time >= (
      select p.end_time from tgu.planned_plan p
      where p.spacecraft_id = t.spacecraft_id and (p.is_planned or p.is_committed) order by p.start_time desc limit 1))
  order by t.start_time limit 1) next on true;
comment on view ops.outlook is 'For each request that has a forecast: can it be met, and by when must it be tasked?';
comment on column ops.outlook.attainable_percent is 'An upper bound; null while the forecast does not reach its end.';
comment on column ops.outlook.next_taskable is
  'The first opportunity under a plan that is not issued yet, or beyond the end of its spacecraft''s schedule.';
comment on column ops.outlook.order_by is 'When that plan is due to be issued; null if it is not made yet.';

create or replace function ops.judge_forecasts(p_request_ids uuid[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
begin
  update imaging.forecast f set unmeetable_since = case when f.unmeetable_since is null then core.now() end
  from imaging.request r
  where f.request_id = any (p_request_ids) and r.request_id = f.request_id
    and (f.unmeetable_since is not null)
      <> coalesce(ops.attainable_percent(f.request_id) < r.coverage_required_percent, false);
end $$;
comment on function ops.judge_forecasts is 'Notes on new forecasts whether their requests can still be met.';

create or replace function ops.review_requests(p_request_ids uuid[]) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  v_request imaging.request;
  v_detail  text;
begin
  for v_request in select * from imaging.request r where r.request_id = any (p_request_ids) loop
    v_detail := null;
    if exists (select from imaging.unmeetable_request u where u.request_id = v_request.request_id) then
      v_detail := format(
        '%s cannot reach %s%% by %s with the opportunities that are left. Tell its customer, or extend it or loosen '
        'its limits with imaging.change_request.',
        coalesce(quote_literal(v_request.name), 'It'), v_request.coverage_required_percent,
        core.iso(v_request.ends_at));
    end if;
    delete from core.flag where flag_id in (
      select f.flag_id from core.flag f
      where f.subject = v_request.request_id::text and f.kind = 'CANNOT_BE_MET' and f.dismissed_at is null
        and f.detail is distinct from v_detail
      for update skip locked);
    if v_detail is not null then
      perform core.raise_flag('CANNOT_BE_MET', v_request.request_id::text, v_detail);
    end if;
  end loop;
end $$;
comment on function ops.review_requests is 'Flags those that cannot be met any more, and clears the others.';

revoke all on all routines in schema ops from public;
grant select on ops.opportunities, ops.outlook to tgu_reader;
grant execute on function ops.attainable_percent, ops.tasking_of to tgu_reader;

commit;
