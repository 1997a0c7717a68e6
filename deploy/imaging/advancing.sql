-- The tick's work on requests. Nothing here waits for a locked row: it is left to the next tick.
begin;
call imaging.find_postgis();

create or replace function imaging.is_behind(p_request_id uuid) returns boolean
language plpgsql stable as $$
begin
  return imaging.missed_routes(p_request_id, (select s from imaging.settings s)) <> '{}' or exists (
    select from imaging.request_route_match m
    where m.request_id = p_request_id
      and m.route_version <> (select route.version from imaging.route route where route.route_id = m.route_id));
end $$;
comment on function imaging.is_behind is 'A request has missed a route, or a correction of one.';

-- Two transactions may store a route and reopen a request at once, and neither sees the other. A lock between them
-- would let one that is left open stop all matching, so the request is checked again afterwards instead.
create or replace function imaging.recheck_requests(p_limit integer) returns uuid[]
language plpgsql as $$
declare
  v_behind uuid[];
begin
  with due as materialized (
    select c.request_id, c.until_xid from imaging.request_recheck c
    order by c.checked_at nulls first
    limit p_limit
    for update skip locked),
  checked as materialized (
    select d.request_id, imaging.is_behind(d.request_id) as is_behind,
           (d.until_xid < pg_snapshot_xmin(pg_current_snapshot())) is true as has_seen_all
    from due d),
  done as (
    delete from imaging.request_recheck c using checked k
    where c.request_id = k.request_id and k.has_seen_all and not k.is_behind),
  to_repeat as (
    update imaging.request_recheck c
    set checked_at = core.now(), until_xid = coalesce(c.until_xid, pg_current_xact_id())
    from checked k
    where c.request_id = k.request_id and not k.has_seen_all)
  select array_agg(k.request_id) into v_behind from checked k where k.is_behind;
  return v_behind;
end $$;
comment on function imaging.recheck_requests is
  'Looks at requests that were lately reworked, and returns those behind.';

create or replace function imaging.lock_requests_behind(p_limit integer) returns uuid[]
language plpgsql as $$
declare
  v_assumed constant text[] := (select s.assumed_limits from imaging.settings s);
  -- A look costs about a tenth of a rework.
  v_behind  constant uuid[] := imaging.recheck_requests(10 * p_limit) || array(
    select m.request_id from imaging.request_route_match m
    where m.awaited <> '{}' and not m.is_moot and m.awaited && v_assumed);
begin
  return array(
    select r.request_id from imaging.request r where r.request_id = any (v_behind)
    limit p_limit
    for no key update skip locked);
end $$;
comment on function imaging.lock_requests_behind is
  'Locks requests that have missed something, or whose routes await a limit that is now assumed.';

create or replace function imaging.release_requests(p_request_ids uuid[]) returns void
language plpgsql as $$
begin
  update imaging.request r set released = true where r.request_id = any (p_request_ids);
  update imaging.request_route_match m set is_moot = true
  where m.request_id = any (p_request_ids) and m.awaited <> '{}';
  delete from imaging.area_tile t where t.request_id = any (p_request_ids);
  -- A cell that is locked is being deleted by a rebuild.
  delete from imaging.request_cell c
  where c.ctid = any (array(
    select own.ctid from imaging.request_cell own where own.request_id = any (p_request_ids) for update skip locked));
end $$;
comment on function imaging.release_requests is 'Deletes the tiles and cells of locked requests that can earn no more.';

create or replace function imaging.advance_requests(p_limit integer) returns integer
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
declare
  v_late   constant interval := (select s.late_passport_window from imaging.settings s);
  v_now    constant timestamptz := core.now();
  v_behind constant uuid[] := imaging.lock_requests_behind(p_limit);
  v_id     uuid;
  v_due    uuid[];
  v_events core.event[];
begin
  foreach v_id in array v_behind loop
    v_events := v_events || imaging.rework(v_id, 'its routes were checked again');
  end loop;

  v_due := array(
    select r.request_id
    from imaging.request r
    where (r.status = 'ACCEPTED' and r.begins_at <= v_now)
      or (not r.released and r.status = 'ACTIVE' and r.ends_at < v_now)
      or (not r.released and r.status = 'EXPIRED' and r.ends_at < v_now - v_late)
      or (not r.released and r.status in ('COMPLETED', 'DELETED'))
    limit p_limit - cardinality(v_behind)
    for no key update skip locked);

  perform imaging.release_requests(array(
    select r.request_id from imaging.request r
    where r.request_id = any (v_due) and not imaging.takes_routes(r, v_late)));
  update imaging.request r set status = imaging.status_of(r, r.remaining_km2)
  where r.request_id = any (v_due) and r.status <> imaging.status_of(r, r.remaining_km2);

  perform imaging.follow_grid(p_limit);
  perform core.publish(v_events || imaging.record_statuses(v_due));
  return cardinality(v_behind) + cardinality(v_due);
end $$;
comment on function imaging.advance_requests is
  'The tick''s step: catches requests up, activates and expires them, and releases those that can earn no more. '
  'It skips locked rows and returns how many it dealt with; fewer than the limit means that none is left.';

revoke all on all routines in schema imaging from public;

commit;
