-- The console's lists. Each answer carries the clock, and a page past the end is the last page.
begin;

drop function ops.console_fleet, ops.console_stations, ops.console_contacts, ops.console_risk, ops.console_actions,
  ops.console_period;

create or replace function ops.page_offset(p_total bigint, p_limit integer, p_offset integer) returns bigint
language sql immutable
return least(p_offset, greatest(p_total - 1, 0) / p_limit * p_limit);

create or replace function ops.console_attention(p_kind text, p_limit integer, p_offset integer) returns json
language sql stable security definer set search_path = pg_catalog, pg_temp set jit = off
begin atomic
  with item as materialized (
    select a.*, row_number() over () as place from ops.attention a
  ), choice as (
    -- A kind that has been dealt with must not hide the others.
    select coalesce((select i.kind from item i where i.kind = p_kind limit 1), '') as kind
  ), chosen as (
    select i.* from item i, choice c where c.kind in ('', i.kind)
  ), page as (
    select count(*) as total, ops.page_offset(count(*), p_limit, p_offset) as skipped from chosen)
  select json_build_object(
    'now', core.iso(core.now()), 'kind', choice.kind, 'total', page.total, 'offset', page.skipped,
    'kinds', array(
      select json_build_object('kind', i.kind, 'count', count(*)) from item i group by i.kind order by min(i.place)),
    'items', array(
      select json_build_object(
        'kind', i.kind, 'subject', i.subject, 'since', core.iso(i.since), 'actBy', core.iso(i.act_by),
        'detail', i.detail, 'remedy', i.remedy,
        'spacecraftId', (select c.spacecraft_id from tgu.spacecraft_snapshot c where c.spacecraft_id = i.subject),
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

create or replace function ops.console_spacecraft(p_id text, p_shown tstzrange, p_superseded boolean) returns json
language sql stable
begin atomic
  with outage as materialized (select * from ops.console_outages(p_shown))
  select json_build_object(
    'spacecraftId', c.spacecraft_id, 'name', c.name, 'active', c.active, 'holdNote', s.hold_note,
    'passes', array(
      select json_build_object(
        'kppId', p.kpp_id, 'start', core.iso(p.start_time), 'end', core.iso(p.end_time),
        'out', exists (
          select from outage o where o.kpp_id = p.kpp_id and o.during && tstzrange(p.start_time, p.end_time)))
      from tgu.passes p
      where p.spacecraft_id = p_id and p.end_time > lower(p_shown) and p.start_time < upper(p_shown)),
    'plans', array(
      select json_build_object(
        'planId', p.plan_id, 'status', p.status, 'kppId', p.kpp_id,
        'start', core.iso(p.start_time), 'end', core.iso(p.end_time),
        'attempts', (select count(*) from tgu.plan_issue_attempt a where a.plan_id = p.plan_id))
      from tgu.planned_plan p
      where p.spacecraft_id = p_id and p.end_time > lower(p_shown) and p.start_time < upper(p_shown)
        and (p_superseded or p.status <> 'SUPERSEDED')
      order by p.start_time, p.end_time),
    'gaps', array(
      select json_build_object('start', core.iso(g.start_time), 'end', core.iso(g.end_time))
      from tgu.gaps g
      where g.spacecraft_id = p_id and tstzrange(g.start_time, g.end_time) && p_shown))
  from tgu.spacecraft_snapshot c
  join tgu.spacecraft_planning_state s using (spacecraft_id)
  where c.spacecraft_id = p_id;
end;
comment on function ops.console_spacecraft is 'One row of the timeline.';

create or replace function ops.console_fleet(
  p_search text, p_start timestamptz, p_hours integer, p_superseded boolean, p_limit integer, p_offset integer)
returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_length constant interval := make_interval(hours => p_hours);
  v_start  constant timestamptz := coalesce(p_start, date_trunc('minute', core.now()) - v_length / 4);
  v_shown  constant tstzrange := tstzrange(v_start, v_start + v_length);
  v_found  constant text[] := array(
    select c.spacecraft_id from tgu.spacecraft_snapshot c
    where p_search = ''
      or strpos(lower(concat_ws(e'\n', c.spacecraft_id, c.norad_id, c.name, c.mission)), lower(p_search)) > 0
    order by c.spacecraft_id <> p_search, not c.active,
      rtrim(c.name, '0123456789') collate "C", length(c.name), c.name collate "C", c.norad_id, c.spacecraft_id);
  v_offset constant integer := ops.page_offset(cardinality(v_found), p_limit, p_offset);
begin
  return (
    select json_build_object(
      'now', core.iso(core.now()), 'start', core.iso(lower(v_shown)), 'end', core.iso(upper(v_shown)),
      'active', (select count(*) from tgu.spacecraft_snapshot c where c.active),
      'openAttempts', count(s.active_attempt_id), 'held', count(s.held_at),
      'total', cardinality(v_found), 'offset', v_offset,
      'stations', array(
        select json_build_object('kppId', o.kpp_id, 'outages', json_agg(json_build_object(
          'start', core.iso(lower(o.during)), 'end', core.iso(nullif(upper(o.during), 'infinity')), 'note', o.note)
          order by o.during))
        from ops.console_outages(v_shown) o
        group by o.kpp_id
        order by o.kpp_id),
      'items', array(
        select ops.console_spacecraft(id, v_shown, p_superseded)
        from unnest(v_found[v_offset + 1:v_offset + p_limit]) id))
    from tgu.spacecraft_planning_state s);
end $$;
comment on function ops.console_fleet is
  'A page of the timeline: the spacecraft with exactly that id, then the active ones by name, SAT-9 before SAT-10. '
  'With no start, a quarter of the time shown is past.';

create or replace function ops.console_plan(p_plan_id uuid) returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan json;
begin
  select json_build_object(
    'now', core.iso(core.now()), 'planId', p.plan_id, 'spacecraftId', p.spacecraft_id, 'name', c.name,
    'status', p.status, 'start', core.iso(p.start_time), 'end', core.iso(p.end_time), 'kppId', p.kpp_id,
    'replacedBy', p.superseded_by_plan_id,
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
grant execute on function ops.console_attention, ops.console_fleet, ops.console_plan to tgu_bridge;

commit;
