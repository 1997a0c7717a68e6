-- What happened in a period, for a shift's hand-over or a station's bill.
begin;

-- Attempts do not record when they were due, but the audit trail has each earlier value of the setting.
create or replace function ops.notification_periods() returns table (during tstzrange, notification interval)
language sql stable
begin atomic
  select tstzrange(lag(c.until) over (order by c.until, c.action_id), c.until), c.notification
  from (
    select a.acted_at, a.action_id, split_part(a.note, ' -> ', 1)::interval
    from core.operator_action a where a.subject = 'tgu.settings.notification_before_start' and a.verb = 'update'
    union all
    select null, null, s.notification_before_start from tgu.settings s) c (until, action_id, notification);
end;
comment on function ops.notification_periods is 'The value of notification_before_start at each time.';

create or replace function ops.length_of(p_periods tstzmultirange) returns interval
language sql immutable
return (select coalesce(sum(upper(part) - lower(part)), '0') from unnest(p_periods) part);
comment on function ops.length_of is 'How long these periods last together.';

create or replace function ops.flown_plans(p_period tstzrange)
returns table (spacecraft_id text, flown tstzrange, kpp_id text, contact tstzrange)
language sql stable
begin atomic
  select p.spacecraft_id, tstzrange(p.start_time, p.end_time) * p_period * held.until,
    p.kpp_id, tstzrange(p.contact_start, p.contact_end) * held.until
  from tgu.planned_plan p, lateral (
    select tstzrange(null, case when p.status = 'REJECTED' then p.updated_at end)) held (until)
  -- A contact lasts a day at most, so it may outlast a short plan.
  where p.status in ('ACCEPTED', 'REJECTED') and p.end_time > lower(p_period) - interval '24 hours'
    and p.contact_start < upper(p_period);
end;
comment on function ops.flown_plans is 'Accepted plans about this period. A withdrawn one counts until its withdrawal.';

create or replace function ops.plan_outcomes(p_period tstzrange)
returns table (spacecraft_id text, outcome text, reason text)
language sql stable
begin atomic
  with change as (
    select c.plan_id, c.attempt_no, c.to_status, c.changed_at, p.spacecraft_id, p.contact_start, p.status
    from tgu.status_change c join tgu.planned_plan p using (plan_id)
    where c.changed_at between lower(p_period) and upper(p_period) and p_period @> c.changed_at
      and c.to_status in ('STARTING', 'REJECTED', 'EXPIRED'))
  select c.spacecraft_id, case c.to_status when 'EXPIRED' then 'expired' else 'withdrawn' end, null
  from change c where c.attempt_no is null and (c.to_status = 'REJECTED' or c.status = 'EXPIRED')
  union all
  select c.spacecraft_id, 'rejected', coalesce(nullif(btrim(a.decision_reason), ''), 'no reason given')
  from change c join tgu.plan_issue_attempt a using (plan_id, attempt_no)
  where c.to_status = 'REJECTED' and a.status = 'REJECTED'
  union all
  -- A plan that is calculated when it is already due is late only from that moment.
  select c.spacecraft_id,
    case when c.changed_at - greatest(c.contact_start - n.notification, (
      select max(h.changed_at) from tgu.status_change h
      where h.plan_id = c.plan_id and h.to_status = 'PLANNED' and coalesce(h.from_status, 'SUPERSEDED') = 'SUPERSEDED'
        and h.changed_at <= c.changed_at)) <= '2 minutes'
    then 'on time' else 'late' end, null
  from change c join ops.notification_periods() n on n.during @> c.changed_at
  where c.to_status = 'STARTING' and c.attempt_no = (
    select min(a.attempt_no) from tgu.plan_issue_attempt a
    where a.plan_id = c.plan_id and (a.status <> 'FAILED' or a.started_at is not null));
end;
comment on function ops.plan_outcomes is
  'A row for each expiry, withdrawal, rejection and first issue. A start that the gateway refused is no issue, '
  'and a late acceptance undoes the expiry or rejection before it.';

create or replace function ops.report(begins_at timestamptz, ends_at timestamptz default null)
returns table (
  scope text, subject text, name text, covered_percent numeric, issued bigint, on_time bigint, expired bigint,
  withdrawn bigint, rejected bigint, rejections jsonb, contacts bigint, antenna_minutes numeric)
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_custom_plan set jit = off as $$
declare
  v_now    constant timestamptz := core.now();
  v_kept   constant timestamptz := (select v_now - s.retention from core.settings s);
  v_period tstzrange;
begin
  if (begins_at < least(ends_at, v_now)) is not true then
    perform core.refuse('TG422', 'a report begins in the past, and before its end', null, 'begins_at');
  elsif begins_at < v_kept and exists (select from tgu.spacecraft_snapshot c where c.created_at < v_kept) then
    perform core.refuse('TG422', format('plans from before %s are no longer kept', core.iso(date_trunc('second', v_kept))),
      'core.settings.retention says for how long they are.', 'begins_at');
  end if;
  -- What has happened in this very instant belongs to a report that runs until now.
  v_period := tstzrange(begins_at, least(ends_at, v_now), case when ends_at <= v_now then '[)' else '[]' end);

  return query
  with plan as (
    select f.*, (v_period @> lower(f.contact))::integer as begun,
      upper(f.contact * v_period) - lower(f.contact * v_period) as held
    from ops.flown_plans(v_period) f
  ), outcome as (
    select o.spacecraft_id, o.outcome, o.reason, count(*) as times from ops.plan_outcomes(v_period) o group by 1, 2, 3
  ), member as (
    select c.spacecraft_id, c.name, c.norad_id,
      multirange(v_period * tstzrange(c.created_at, null)) - c.inactive_during as during
    from tgu.spacecraft_snapshot c
  ), use as (
    select m.spacecraft_id, m.name, m.norad_id, ops.length_of(m.during) as in_fleet,
      -- A union, because a withdrawn plan may overlap the one that was accepted in its place.
      ops.length_of(range_agg(p.flown) * m.during) as covered,
      coalesce(sum(p.begun), 0) as begun, coalesce(sum(p.held), '0') as held
    from member m left join plan p using (spacecraft_id)
    group by m.spacecraft_id, m.name, m.norad_id, m.during
    having not isempty(m.during) or count(p.held) > 0 or m.spacecraft_id in (select o.spacecraft_id from outcome o)
  ), use_in_all as (
    select u.*, u.spacecraft_id as key from use u
    union all
    select null, null, null, sum(u.in_fleet), sum(u.covered), coalesce(sum(u.begun), 0), coalesce(sum(u.held), '0'), ''
    from use u
  ), counted as (
    select coalesce(o.spacecraft_id, '') as key,
      sum(o.times) filter (where o.outcome in ('on time', 'late')) as issued,
      sum(o.times) filter (where o.outcome = 'on time') as on_time,
      sum(o.times) filter (where o.outcome = 'expired') as expired,
      sum(o.times) filter (where o.outcome = 'withdrawn') as withdrawn,
      sum(o.times) filter (where o.outcome = 'rejected') as rejected,
      jsonb_object_agg(o.reason, o.times) filter (where o.outcome = 'rejected') as rejections
    from (
      select o.spacecraft_id, o.outcome, o.reason, sum(o.times) as times
      from outcome o group by rollup (o.spacecraft_id), o.outcome, o.reason) o
    group by o.spacecraft_id)
  (select case u.key when '' then 'fleet' else 'spacecraft' end, u.spacecraft_id, u.name,
     -- Cut, not rounded, so that 100 means no gap at all.
     trunc(100 * extract(epoch from u.covered) / nullif(extract(epoch from u.in_fleet), 0), 1),
     coalesce(c.issued, 0)::bigint, coalesce(c.on_time, 0)::bigint, coalesce(c.expired, 0)::bigint,
     coalesce(c.withdrawn, 0)::bigint, coalesce(c.rejected, 0)::bigint, coalesce(c.rejections, '{}'),
     u.begun::bigint, round(extract(epoch from u.held) / 60, 1)
   from use_in_all u left join counted c using (key)
   order by u.norad_id nulls first)
  union all
  (select 'station', p.kpp_id, null, null, null, null, null, null, null, null,
     sum(p.begun), round(extract(epoch from sum(p.held)) / 60, 1)
   from plan p where p.held is not null
   group by p.kpp_id
   order by p.kpp_id);
end $$;
comment on function ops.report is
  'How a period went: a row for the fleet, for each spacecraft and for each station. It ends now at the latest.';

create or replace function ops.operator_actions(begins_at timestamptz, ends_at timestamptz default null)
returns setof core.operator_action
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select * from core.operator_action a where tstzrange(begins_at, ends_at) @> a.acted_at order by a.action_id;
end;
comment on function ops.operator_actions is 'core.operator_action in a period, for a role that reads no table.';

revoke all on all routines in schema ops from public;
grant execute on function ops.report, ops.operator_actions to tgu_reader, tgu_bridge;

commit;
