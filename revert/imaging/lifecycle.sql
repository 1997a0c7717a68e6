-- Locks are taken in one order: routes by id, requests by id, what hangs off them, and last the outbox, once.
begin;
call imaging.find_postgis();

-- The last factor lets half of an area meet a demand of 50% despite rounding, and leaves a demand of 100% exact.
-- Taking the greatest keeps a transaction that waited for the row, with an older clock, from moving it back.
create or replace function imaging.status_of(p_request imaging.request, p_remaining_km2 double precision)
returns imaging.request_status
language sql stable
return greatest((p_request).status, case
  when p_remaining_km2 <= (p_request).area_km2 * (100 - (p_request).coverage_required_percent) / 100 * (1 + 1e-10)
    then 'COMPLETED'
  when core.now() < (p_request).begins_at then 'ACCEPTED'
  when core.now() > (p_request).ends_at then 'EXPIRED'
  else 'ACTIVE'
end::imaging.request_status);
comment on function imaging.status_of is 'The one status rule: what a request is now, with this much of it left.';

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

create or replace function imaging.announce(p_request_ids uuid[]) returns void
language plpgsql as $$
declare
  v_events core.event[];
begin
  with ended as (
    update imaging.request r
    set expired_at = case r.status when 'EXPIRED' then core.now() else r.expired_at end,
        expired_event_id = case r.status when 'EXPIRED' then gen_random_uuid() else r.expired_event_id end,
        completed_at = case r.status when 'COMPLETED' then core.now() end,
        completed_event_id = case r.status when 'COMPLETED' then gen_random_uuid() end
    where r.request_id = any (p_request_ids)
      and ((r.status = 'EXPIRED' and r.expired_event_id is null)
        or (r.status = 'COMPLETED' and r.completed_event_id is null))
    returning r.request_id, r.status, r.covered_percent, coalesce(r.completed_event_id, r.expired_event_id) as event_id)
  select array_agg(row(
    'request ' || e.request_id, 'pcp.request.status.v1', convert_to(e.request_id::text, 'UTF8'),
    convert_to(json_build_object(
      'eventId', e.event_id, 'requestId', e.request_id, 'status', e.status, 'occurredAt', core.iso(core.now()),
      'coveragePercent', e.covered_percent)::text, 'UTF8'),
    null)::core.event)
  into v_events
  from ended e;

  perform core.publish(v_events);
end $$;
comment on function imaging.announce is
  'Publishes one event for each of these locked requests that has newly expired or completed. Call it last, and once.';

create or replace function imaging.settle(p_request_ids uuid[]) returns void
language plpgsql as $$
begin
  update imaging.request r set status = imaging.status_of(r, r.remaining_km2)
  where r.request_id = any (p_request_ids) and r.status <> imaging.status_of(r, r.remaining_km2);
  perform imaging.announce(p_request_ids);
end $$;
comment on function imaging.settle is 'Brings the status of locked requests up to date, and announces those that end.';

create or replace function imaging.advance_requests(p_limit integer) returns integer
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
declare
  v_late     constant interval := (select s.late_passport_window from imaging.settings s);
  v_now      constant timestamptz := core.now();
  v_due      uuid[];
  v_released uuid[];
begin
  v_due := array(
    select r.request_id
    from imaging.request r
    where (r.status = 'ACCEPTED' and r.begins_at <= v_now)
      or (not r.released and r.status = 'ACTIVE' and r.ends_at < v_now)
      or (not r.released and r.status = 'EXPIRED' and r.ends_at < v_now - v_late)
      or (not r.released and r.status in ('COMPLETED', 'DELETED'))
    limit p_limit
    for no key update skip locked);

  with spent as (
    update imaging.request r set released = true
    where r.request_id = any (v_due) and not imaging.takes_routes(r, v_late)
    returning r.request_id)
  select array_agg(s.request_id) into v_released from spent s;

  delete from imaging.area_tile t where t.request_id = any (v_released);
  -- A cell that is locked is being deleted by a rebuild.
  delete from imaging.request_cell c
  where c.ctid = any (array(
    select own.ctid from imaging.request_cell own where own.request_id = any (v_released) for update skip locked));

  perform imaging.settle(v_due);
  return cardinality(v_due);
end $$;
comment on function imaging.advance_requests is
  'The tick''s step: activates and expires requests, and releases the tiles of those that can earn no more. '
  'It skips locked rows and returns how many it dealt with; fewer than the limit means that none is left.';

drop function imaging.record_statuses, imaging.status_event, imaging.due_status;

revoke all on all routines in schema imaging from public;

commit;
