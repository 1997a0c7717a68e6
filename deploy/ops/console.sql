-- The console's lists. Each answer carries the clock, and a page past the end is the last page.
begin;

drop function if exists ops.console_fleet(text, timestamptz, integer, boolean, integer, integer);

create or replace function ops.page_offset(p_total bigint, p_limit integer, p_offset integer) returns bigint
language sql immutable
return least(p_offset, greatest(p_total - 1, 0) / p_limit * p_limit);

create or replace function ops.console_attention(p_kind text, p_limit integer, p_offset integer) returns json
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  with item as materialized (
    select a.*, a.act_by <= (select core.now()::timestamptz(0)) as is_overdue, row_number() over () as place
    from ops.attention a
  ), choice as (
    -- A kind that has been dealt with must not hide the others.
    select coalesce((select i.kind from item i where i.kind = p_kind limit 1), '') as kind
  ), chosen as (
    select i.* from item i, choice c where c.kind in ('', i.kind)
  ), page as (
    select count(*) as total, ops.page_offset(count(*), p_limit, p_offset) as skipped from chosen)
  select json_build_object(
    'now', core.iso(core.now()), 'kind', choice.kind, 'total', page.total, 'offset', page.skipped,
    'overdue', (select count(*) from item i where i.is_overdue),
    'kinds', array(
      select json_build_object('kind', i.kind, 'count', count(*)) from item i group by i.kind order by min(i.place)),
    'items', array(
      select json_build_object(
        'kind', i.kind, 'subject', i.subject, 'since', core.iso(i.since), 'actBy', core.iso(i.act_by),
        'overdue', i.is_overdue, 'detail', i.detail, 'remedy', i.remedy,
        'spacecraftId', (select c.spacecraft_id from tgu.spacecraft_snapshot c where c.spacecraft_id = i.subject),
        'requestId', (select r.request_id from imaging.request r where r.request_id = i.id),
        'planId', coalesce(
          (select p.plan_id from tgu.planned_plan p where p.plan_id = i.id),
          (select a.plan_id from tgu.plan_issue_attempt a where a.attempt_id = i.id)))
      from (
        select c.*, substring(c.subject from '^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$')::uuid as id
        from chosen c order by c.place offset page.skipped limit p_limit) i))
  from choice, page;
end;
comment on function ops.console_attention is
  'A page of ops.attention, of one kind or ('''') of all, with a count of each.';

create or replace function ops.console_outages(p_shown tstzrange)
returns table (kpp_id text, during tstzrange, note text)
language sql stable
begin atomic
  select o.kpp_id, o.during, o.note
  from (
    select o.kpp_id, tstzrange(o.begins_at, greatest(o.begins_at, least(o.ends_at, o.lifted_at))) as during, o.note
    from tgu.station_outage o) o
  where o.during && p_shown;
end;
comment on function ops.console_outages is 'The outages in a period. One that was lifted ends then.';

create or replace function ops.console_risk(p_plan tgu.planned_plan) returns json
language plpgsql stable as $$
begin
  return (
    select json_build_object('kind', f.kind, 'detail', f.detail) from core.flag f
    where p_plan.is_committed and f.subject = p_plan.plan_id::text and f.kind in ('OUTAGE_HITS_PLAN', 'PASS_GONE')
    order by f.flag_id desc limit 1);
end $$;
comment on function ops.console_risk is
  'Why a committed plan''s upload cannot take place; null if it can. Dismissing the flag does not change that.';

create or replace function ops.console_spacecraft(p_id text, p_shown tstzrange, p_superseded boolean) returns json
language plpgsql stable as $$
begin
  return (
    with outage as materialized (select * from ops.console_outages(p_shown))
    select json_build_object(
      'spacecraftId', c.spacecraft_id, 'name', c.name, 'active', c.active, 'holdNote', s.hold_note,
      'blocked', exists (select from tgu.attempt_in_doubt d where d.attempt_id = s.active_attempt_id),
      'passes', array(
        select json_build_object(
          'kppId', p.kpp_id, 'start', core.iso(p.start_time), 'end', core.iso(p.end_time),
          'out', exists (
            select from outage o where o.kpp_id = p.kpp_id and o.during && tstzrange(p.start_time, p.end_time)))
        from tgu.passes p
        where p.spacecraft_id = p_id and p.end_time > lower(p_shown) and p.start_time < upper(p_shown)
        order by p.start_time),
      'plans', array(
        select json_build_object(
          'planId', p.plan_id, 'status', p.status, 'kppId', p.kpp_id, 'risk', ops.console_risk(p),
          'start', core.iso(p.start_time), 'end', core.iso(p.end_time),
          'attempts', (select count(*) from tgu.plan_issue_attempt a where a.plan_id = p.plan_id))
        from tgu.planned_plan p
        where p.spacecraft_id = p_id and p.end_time > lower(p_shown) and p.start_time < upper(p_shown)
          and (p_superseded or p.status <> 'SUPERSEDED')
        order by p.start_time, p.end_time),
      -- Also those outside the period, so that a spacecraft that is listed for a gap can say where it is.
      'gaps', array(
        select json_build_object('start', core.iso(g.start_time), 'end', core.iso(g.end_time), 'cause', why.cause)
        from tgu.gaps g
        left join tgu.gap_causes why on why.spacecraft_id = p_id and why.start_time = g.start_time
        where g.spacecraft_id = p_id order by g.start_time))
    from tgu.spacecraft_snapshot c
    join tgu.spacecraft_planning_state s using (spacecraft_id)
    where c.spacecraft_id = p_id);
end $$;
comment on function ops.console_spacecraft is 'A spacecraft''s row of the timeline.';

create or replace function ops.console_contacts(p_kpp_id text, p_shown tstzrange) returns json
language plpgsql stable as $$
begin
  return to_json(array(
    select json_build_object(
      'start', core.iso(min(c.contact_start)), 'end', core.iso(max(c.contact_end)), 'count', count(*),
      'planId', case count(*) when 1 then min(c.plan_id::text) end,
      'name', case count(*) when 1 then (
        select coalesce(s.name, s.spacecraft_id) from tgu.spacecraft_snapshot s
        where s.spacecraft_id = min(c.spacecraft_id)) end)
    from (
      select p.plan_id, p.spacecraft_id, p.contact_start, p.contact_end, count(*) over () > 200 as are_many
      from tgu.planned_plan p
      where p.kpp_id = p_kpp_id and (p.is_planned or p.is_committed)
        -- A contact lasts a day at most, which bounds the scan of the index on its end.
        and p.contact_end > lower(p_shown) and p.contact_end < upper(p_shown) + interval '24 hours'
        and p.contact_start < upper(p_shown) and (p.is_committed or p.contact_start > (select core.now()))) c
    group by
      case when c.are_many then date_bin((upper(p_shown) - lower(p_shown)) / 24, c.contact_start, 'epoch') end,
      case when not c.are_many then c.plan_id end
    order by min(c.contact_start), min(c.spacecraft_id)));
end $$;
comment on function ops.console_contacts is
  'A station''s contacts in a period. More than 200 are counted in slots, each a 24th of the period.';

create or replace function ops.console_period(p_start timestamptz, p_hours integer) returns tstzrange
language sql stable
return (
  select tstzrange(start, start + length)
  from make_interval(hours => p_hours) length, coalesce(p_start, date_trunc('minute', core.now()) - length / 4) start);
comment on function ops.console_period is 'The time shown. With no start, a quarter of it is past.';

create or replace function ops.console_stations(p_start timestamptz, p_hours integer, p_limit integer, p_offset integer)
returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_shown constant tstzrange := ops.console_period(p_start, p_hours);
begin
  return (
    with station as materialized (
      select kpp_id, l.antennas, l.contacts, l.peak, l.percent_busy, o.outages
      from tgu.station_load l
      full join (
        select o.kpp_id, json_agg(json_build_object(
          'start', core.iso(lower(o.during)), 'end', core.iso(nullif(upper(o.during), 'infinity')), 'note', o.note)
          order by o.during) as outages
        from ops.console_outages(v_shown) o
        group by o.kpp_id) o using (kpp_id))
    select json_build_object(
      'now', core.iso(core.now()), 'start', core.iso(lower(v_shown)), 'end', core.iso(upper(v_shown)),
      'withGaps', (select count(distinct g.spacecraft_id) from tgu.gaps g),
      'total', page.total, 'offset', page.skipped, 'items', array(
        select json_build_object(
          'kppId', s.kpp_id, 'antennas', s.antennas, 'booked', coalesce(s.contacts, 0), 'peak', coalesce(s.peak, 0),
          'percentBusy', s.percent_busy, 'outages', coalesce(s.outages, '[]'),
          'contacts', ops.console_contacts(s.kpp_id, v_shown))
        from (
          select * from station s order by s.outages is null, (s.peak > s.antennas) is not true, s.kpp_id
          offset page.skipped limit p_limit) s))
    from (select count(*) as total, ops.page_offset(count(*), p_limit, p_offset) as skipped from station) page);
end $$;
comment on function ops.console_stations is
  'A page of the stations'' rows: those with an outage first, then the overbooked ones. It also counts the '
  'spacecraft with a gap: both read the whole fleet''s plans, so the page asks less often than for ops.console_fleet.';

create or replace function ops.console_fleet(
  p_search text, p_only text, p_start timestamptz, p_hours integer, p_superseded boolean,
  p_limit integer, p_offset integer)
returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_shown constant tstzrange := ops.console_period(p_start, p_hours);
begin
  return (
    with tagged (tag, spacecraft_id) as materialized (
      select 'active', c.spacecraft_id from tgu.spacecraft_snapshot c where c.active
      union all select 'attempt', a.spacecraft_id from tgu.plan_issue_attempt a where a.is_open
      union all select distinct 'blocked', d.spacecraft_id from tgu.attempt_in_doubt d
      union all select 'held', s.spacecraft_id from tgu.spacecraft_planning_state s where s.held_at is not null
      union all select distinct 'gap', g.spacecraft_id from tgu.gaps g where p_only = 'gap'
      union all select distinct 'risk', p.spacecraft_id
      from core.flag f
      join tgu.planned_plan p
        on p.plan_id = case when f.kind in ('OUTAGE_HITS_PLAN', 'PASS_GONE') then f.subject::uuid end
      where p.is_committed and p.end_time > core.now()
    ), listed (ids) as materialized (
      select array(
        select c.spacecraft_id from tgu.spacecraft_snapshot c
        where (p_only = '' or c.spacecraft_id in (select t.spacecraft_id from tagged t where t.tag = p_only))
          and (p_search = ''
            or strpos(lower(concat_ws(e'\n', c.spacecraft_id, c.norad_id, c.name, c.mission)), lower(p_search)) > 0)
        order by c.spacecraft_id <> p_search, lower(c.name) is distinct from lower(p_search), not c.active,
          rtrim(c.name, '0123456789') collate "C", length(c.name), c.name collate "C", c.norad_id, c.spacecraft_id))
    select json_build_object(
      'now', core.iso(core.now()), 'start', core.iso(lower(v_shown)), 'end', core.iso(upper(v_shown)),
      'counts', (
        select coalesce(json_object_agg(t.tag, t.count), '{}')
        from (select t.tag, count(*) from tagged t group by t.tag) t),
      'total', cardinality(l.ids), 'offset', skipped,
      'items', array(
        select ops.console_spacecraft(id, v_shown, p_superseded)
        from unnest(l.ids[skipped + 1:skipped + p_limit]) id))
    from listed l, ops.page_offset(cardinality(l.ids), p_limit, p_offset) skipped);
end $$;
comment on function ops.console_fleet is
  'A page of the timeline: an exact id or name first, then the active spacecraft by name, SAT-9 before SAT-10. '
  'p_only is empty or the name of one of the counts. Gaps are counted only when they are asked for.';

create or replace function ops.console_actions(p_subjects text[]) returns json
language plpgsql stable as $$
begin
  return to_json(array(
    select json_build_object('at', core.iso(a.acted_at), 'verb', a.verb, 'note', a.note, 'actor', a.actor)
    from core.operator_action a where a.subject = any (p_subjects) and a.note is not null order by a.action_id));
end $$;
comment on function ops.console_actions is 'The notes that operators left on these things.';

create or replace function ops.console_plan(p_plan_id uuid) returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan json;
begin
  select json_build_object(
    'now', core.iso(core.now()), 'planId', p.plan_id, 'spacecraftId', p.spacecraft_id, 'name', c.name,
    'status', p.status, 'start', core.iso(p.start_time), 'end', core.iso(p.end_time), 'kppId', p.kpp_id,
    'contactStart', core.iso(p.contact_start), 'contactEnd', core.iso(p.contact_end),
    'risk', ops.console_risk(p), 'replacedBy', p.superseded_by_plan_id,
    'actions', ops.console_actions(
      p.plan_id::text || array(select a.attempt_id::text from tgu.plan_issue_attempt a where a.plan_id = p.plan_id)),
    'attempts', array(
      select json_build_object(
        'attemptId', a.attempt_id, 'attemptNo', a.attempt_no, 'status', a.status, 'createdAt', core.iso(a.created_at),
        'processInstanceKey', a.process_instance_key::text, 'reason', a.decision_reason, 'startError', a.start_error)
      from tgu.plan_issue_attempt a where a.plan_id = p.plan_id order by a.attempt_no),
    'history', array(
      select json_build_object(
        'at', core.iso(h.changed_at), 'attemptNo', h.attempt_no, 'status', h.to_status, 'cause', h.cause,
        'actor', h.actor)
      from tgu.status_change h where h.plan_id = p.plan_id order by h.change_id))
  into v_plan
  from tgu.planned_plan p
  join tgu.spacecraft_snapshot c using (spacecraft_id)
  where p.plan_id = p_plan_id;

  if not found then
    perform core.refuse('TG404', format('there is no plan %s', p_plan_id), 'It may have been pruned.', 'planId');
  end if;
  return v_plan;
end $$;
comment on function ops.console_plan is 'A plan with its attempts and history.';

revoke all on all routines in schema ops from public;
grant execute on function ops.console_attention, ops.console_fleet, ops.console_stations, ops.console_plan to tgu_bridge;

commit;
