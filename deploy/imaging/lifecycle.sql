-- A request's status, its history and its events.
-- Locks are taken in one order: routes by id, requests by id, what hangs off them, and last the outbox, once.
begin;
call imaging.find_postgis();

drop function imaging.advance_requests, imaging.announce, imaging.settle;

-- The last factor lets half of an area meet a demand of 50% despite rounding, and leaves a demand of 100% exact.
-- A statement that waited for the row has an older clock, which must not undo what the tick has seen.
create or replace function imaging.due_status(p_request imaging.request, p_remaining_km2 double precision)
returns imaging.request_status
language sql stable
return case
  when (p_request).status = 'DELETED' then 'DELETED'
  when p_remaining_km2 <= (p_request).area_km2 * (100 - (p_request).coverage_required_percent) / 100 * (1 + 1e-10)
    then 'COMPLETED'
  when greatest(core.now(), (p_request).expired_at) > (p_request).ends_at then 'EXPIRED'
  when core.now() < (p_request).begins_at and (p_request).status is distinct from 'ACTIVE' then 'ACCEPTED'
  else 'ACTIVE'
end::imaging.request_status;
comment on function imaging.due_status is 'The one status rule: what a request is now, with this much of it left.';

create or replace function imaging.status_of(p_request imaging.request, p_remaining_km2 double precision)
returns imaging.request_status
language sql stable
return greatest((p_request).status, imaging.due_status(p_request, p_remaining_km2));
comment on function imaging.status_of is 'The due status, but never an earlier one. Only imaging.rework goes back.';

create or replace function imaging.takes_routes(p_request imaging.request, p_late_window interval) returns boolean
language sql stable
return (p_request).status <= 'EXPIRED' and not (p_request).released
  and greatest(core.now(), (p_request).expired_at) <= (p_request).ends_at + p_late_window;
comment on function imaging.takes_routes is 'Open, or expired so lately that a passport may still be on its way.';

create or replace function imaging.lock_requests(p_request_ids uuid[]) returns uuid[]
language plpgsql as $$
begin
  return array(
    select r.request_id from imaging.request r where r.request_id = any (p_request_ids)
    order by r.request_id
    for no key update);
end $$;

create or replace function imaging.status_event(p_change imaging.status_change) returns core.event
language sql stable
return row(
  'request ' || (p_change).request_id, 'pcp.request.status.v1', convert_to((p_change).request_id::text, 'UTF8'),
  convert_to(json_build_object(
    'eventId', (p_change).event_id, 'requestId', (p_change).request_id, 'sequence', (p_change).events_sent,
    'status', (p_change).status, 'occurredAt', core.iso((p_change).changed_at),
    'coveragePercent', (p_change).covered_percent)::text, 'UTF8'),
  null)::core.event;

create or replace function imaging.record_statuses(p_request_ids uuid[], p_cause text default null)
returns core.event[]
language plpgsql as $$
declare
  v_events core.event[];
begin
  with changed as materialized (
    select r.ctid as place, r.request_id, r.status, r.covered_percent, r.match_count,
           coalesce(previous.change_no, 0) + 1 as change_no, coalesce(previous.events_sent, 0) as events_before,
           -- The customer hears when a request ends, and when one that had ended is open again.
           case when greatest(r.status, previous.status) in ('EXPIRED', 'COMPLETED') then gen_random_uuid() end
             as event_id
    from imaging.request r
    left join lateral (
      select * from imaging.status_change s where s.request_id = r.request_id order by s.change_no desc limit 1
    ) previous on true
    where r.request_id = any (p_request_ids) and r.status is distinct from previous.status),
  recorded as (
    insert into imaging.status_change as s (
      request_id, change_no, status, covered_percent, cause, events_sent, event_id)
    select c.request_id, c.change_no, c.status, c.covered_percent,
           coalesce(p_cause, case c.status
             when 'ACTIVE' then 'the window began'
             when 'EXPIRED' then 'the window ended'
             else (select format('route %s was credited', m.route_id) from imaging.request_route_match m
                   where m.request_id = c.request_id and m.match_no = c.match_count)
           end),
           c.events_before + (c.event_id is not null)::integer, c.event_id
    from changed c
    returning s.event_id, s as change),
  stamped as (
    update imaging.request r
    set expired_at = case c.status when 'EXPIRED' then core.now() when 'COMPLETED' then r.expired_at end,
        expired_event_id = case c.status when 'EXPIRED' then c.event_id when 'COMPLETED' then r.expired_event_id end,
        completed_at = case c.status when 'COMPLETED' then core.now() end,
        completed_event_id = case c.status when 'COMPLETED' then c.event_id end
    from changed c
    where r.ctid = c.place and c.event_id is not null)
  select array_agg(imaging.status_event(n.change)) into v_events from recorded n where n.event_id is not null;
  return v_events;
end $$;
comment on function imaging.record_statuses is
  'Adds each new status of these locked requests to their history, and returns the events for the caller to publish. '
  'Without a cause, it is the clock or the latest route.';

revoke all on all routines in schema imaging from public;

commit;
