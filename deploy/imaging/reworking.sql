-- Working a request out again, after a route or the request itself has changed.
begin;
call imaging.find_postgis();

create or replace function imaging.mistyped_time(p_route imaging.route, p_reported_at timestamptz) returns text
language sql stable
return case
  when (p_route).ends_at > p_reported_at + interval '1 hour' then 'ends_at'
  when (p_route).begins_at < (p_route).ends_at - interval '24 hours' then 'begins_at'
end;
comment on function imaging.mistyped_time is 'Which time of a route cannot be true; null if both can.';

create or replace function imaging.is_credible(p_route imaging.route) returns boolean
language sql stable
return imaging.mistyped_time(p_route, coalesce((p_route).revised_at, (p_route).received_at)) is null
  and ((p_route).edges is not null or st_area((p_route).footprint) <= 360 * 180 / 2);
comment on function imaging.is_credible is
  'False for what release 0.1.0 stored wrongly: a mistyped time, or the rest of the map in place of a swath.';

create or replace function imaging.came_in_time(
  p_request imaging.request, p_route imaging.route, p_late_window interval) returns boolean
language sql stable
return imaging.is_in_window(p_request, p_route) and case
  when ((p_route).arrival_no, (p_route).received_at) < ((p_request).arrival_no, (p_request).created_at)
    then (p_request).use_archive
  else (p_route).received_at <= (p_request).ends_at + p_late_window
end;
comment on function imaging.came_in_time is 'A stored route was imaged, and first reported, in time for a request.';

create or replace function imaging.missed_routes(p_request_id uuid, p_settings imaging.settings)
returns imaging.checked_hit[]
language plpgsql stable set search_path from current as $$
begin
  return array(
    select imaging.check_hit(m.turn, route, r, m.tile_nos)
    from imaging.request r, lateral (
      select row_number() over (order by route.received_at, route.arrival_no)::integer as turn, route.route_id,
             array_agg(t.tile_no) as tile_nos
      from imaging.area_tile t
      join imaging.route route on st_intersects(t.shape, route.footprint)
      where t.request_id = p_request_id and route.retracted_at is null
        and imaging.came_in_time(r, route, p_settings.late_passport_window) and imaging.is_credible(route)
        and (select true from imaging.request_route_match m
             where m.route_id = route.route_id and m.request_id = p_request_id) is null
      group by route.route_id) m,
      imaging.route_by_id(m.route_id) route
    where r.request_id = p_request_id and r.status <= 'EXPIRED');
end $$;
comment on function imaging.missed_routes is
  'The stored routes that an unfinished request should have met, and has not.';

create or replace function imaging.check_again(p_request_id uuid, p_new_limits boolean, p_assumed text[])
returns table (route_id text, had_credit boolean)
language plpgsql set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with checked as materialized (
    select m.ctid as place, m.route_id, route.version, route.retracted_at is not null as retracted,
           route.footprint_version > m.route_version as moved,
           m.counts and m.awaited = '{}' as was_fit, m.applied_intersection is not null as had_credit, r.released,
           -- What was taken as met when the route was credited stays so, until the route changes.
           p_assumed || case when m.applied_km2 > 0 and m.route_version = route.version then m.unchecked end as assumed,
           case
             when (route.footprint_version > m.route_version or m.refused_for = '{area}') and not (
               select st_intersects(a.area, route.footprint) from imaging.request_area a
               where a.request_id = p_request_id) then '{area}'
             -- An earlier end of the request leaves credit where it is.
             when not imaging.is_in_window(r, route) and (m.applied_km2 = 0 or m.route_version <> route.version)
               then '{window}'
             else imaging.failed_limits(r, route)
           end as failed,
           imaging.unchecked_limits(r, route) as unchecked
    from imaging.request_route_match m
    join imaging.request r using (request_id)
    join imaging.route route using (route_id)
    where m.request_id = p_request_id
      and (p_new_limits or m.route_version <> route.version or m.awaited && p_assumed
        or (m.refused_for = '{window}') = imaging.is_in_window(r, route)
        -- Release 0.1.0 left a retracted route its credit on a request that had ended.
        or (m.retracted and m.applied_km2 > 0))),
  judged as (
    select c.*, not c.retracted and imaging.is_fit(c.failed, c.unchecked, c.assumed) as is_fit from checked c),
  stored as (
    update imaging.request_route_match m
    set route_version = j.version, retracted = j.retracted, refused_for = j.failed, unchecked = j.unchecked,
        awaited = case when j.retracted then '{}' else imaging.awaited_limits(j.failed, j.unchecked, j.assumed) end,
        is_moot = j.released,
        original_km2 = case when j.moved then 0 else m.original_km2 end,
        original_intersection = case when not j.moved then m.original_intersection end,
        applied_km2 = case when j.is_fit and not j.moved then m.applied_km2 else 0 end,
        applied_intersection = case when j.is_fit and not j.moved then m.applied_intersection end
    from judged j
    where m.ctid = j.place)
  select j.route_id, j.had_credit
  from judged j
  where j.moved or (j.is_fit and not j.was_fit) or (j.had_credit and not j.is_fit);
end $$;
comment on function imaging.check_again is
  'Checks each match whose route or limits have changed. Returns those that moved, gained or lost: they need cutting.';

create or replace function imaging.store_tiles(p_request_id uuid, p_tiles geometry[]) returns void
language plpgsql as $$
begin
  insert into imaging.area_tile (request_id, tile_no, shape)
  select p_request_id, t.tile_no, t.shape from unnest(p_tiles) with ordinality t (shape, tile_no);
  insert into imaging.remaining_piece (request_id, tile_no, shape)
  select p_request_id, t.tile_no, t.shape from unnest(p_tiles) with ordinality t (shape, tile_no);
end $$;

create or replace function imaging.start_over(p_request_id uuid) returns void
language plpgsql set search_path from current as $$
begin
  -- A matcher that waits for this request holds tile numbers, so tiles that exist must keep theirs.
  delete from imaging.remaining_piece p where p.request_id = p_request_id;
  insert into imaging.remaining_piece (request_id, tile_no, shape)
  select t.request_id, t.tile_no, t.shape from imaging.area_tile t where t.request_id = p_request_id;
  if not found then
    perform imaging.store_tiles(p_request_id, array(
      select t.shape from imaging.request_area a, imaging.tiles_of(a.area) t where a.request_id = p_request_id));
    update imaging.request_route_match m set is_moot = false where m.request_id = p_request_id and m.is_moot;
  end if;

  update imaging.request r
  set remaining_km2 = r.area_km2, released = false,
      piece_count = (select count(*) from imaging.area_tile t where t.request_id = p_request_id)
  where r.request_id = p_request_id;
end $$;
comment on function imaging.start_over is
  'Gives a locked request its whole area back, and its tiles if it was released.';

create or replace function imaging.cut_again(p_request_id uuid, p_route_ids text[]) returns void
language plpgsql set search_path from current as $$
declare
  v_hits constant imaging.hit[] := array(
    select row(m.match_no, m.route_id, m.request_id, array(
      select t.tile_no from imaging.area_tile t
      where t.request_id = p_request_id and st_intersects(route.footprint, t.shape)
    ), m.counts and m.awaited = '{}')::imaging.hit
    from imaging.request_route_match m
    join imaging.route route using (route_id)
    where m.request_id = p_request_id and m.route_id = any (p_route_ids));
begin
  with cut as materialized (
    select * from imaging.cut_requests(v_hits)),
  recorded as (
    update imaging.request_route_match m
    set original_km2 = c.original_km2, original_intersection = c.original,
        applied_km2 = c.km2_before - c.km2_after, applied_intersection = c.applied
    from cut c
    where m.route_id = c.route_id and m.request_id = p_request_id)
  update imaging.request r set remaining_km2 = c.km2_after, piece_count = c.pieces_after
  from (select * from cut c order by c.place desc limit 1) c
  where r.request_id = p_request_id;
end $$;
comment on function imaging.cut_again is
  'Credits existing matches, in their order, from what now remains of a request.';

create or replace function imaging.rework(p_request_id uuid, p_cause text, p_new_limits boolean default false)
returns core.event[]
language plpgsql set search_path from current set jit = off set plan_cache_mode = force_generic_plan
set enable_seqscan = off as $$
declare
  v_settings constant imaging.settings := (select s from imaging.settings s);
  v_request  constant imaging.request := (select r from imaging.request r where r.request_id = p_request_id);
  v_to_cut   text[];
  v_has_lost boolean;
  v_missed   imaging.checked_hit[];
begin
  select array_agg(c.route_id), bool_or(c.had_credit) into v_to_cut, v_has_lost
  from imaging.check_again(p_request_id, p_new_limits, v_settings.assumed_limits) c;

  -- Ground that a route has lost may lie under later routes, so all are credited anew. Otherwise credit is only added,
  -- which needs the tiles that a released request no longer has.
  if v_has_lost or (v_request.released
    and (v_to_cut is not null or imaging.due_status(v_request, v_request.remaining_km2) <= 'EXPIRED'))
  then
    perform imaging.start_over(p_request_id);
    v_to_cut := v_to_cut || array(
      select m.route_id from imaging.request_route_match m
      where m.request_id = p_request_id and m.counts and m.awaited = '{}');
  end if;
  if v_to_cut <> '{}' then
    perform imaging.cut_again(p_request_id, v_to_cut);
  end if;

  update imaging.request r set status = imaging.due_status(r, r.remaining_km2)
  where r.request_id = p_request_id and r.status <> imaging.due_status(r, r.remaining_km2);

  -- A route that cannot be locked is being pruned.
  v_missed := array(
    select h from unnest(imaging.missed_routes(p_request_id, v_settings)) h
    where (select true from imaging.route route where route.route_id = h.route_id for key share skip locked));
  if v_missed <> '{}' then
    perform imaging.credit_until_complete(v_missed, v_settings.assumed_limits);
  end if;

  if v_request.status > 'ACTIVE' then
    perform imaging.place_on_grid(p_request_id);
  end if;
  insert into imaging.request_recheck (request_id) values (p_request_id)
  on conflict (request_id) do update set until_xid = null, checked_at = null;
  return imaging.record_statuses(array[p_request_id], p_cause);
end $$;
comment on function imaging.rework(uuid, text, boolean) is
  'Brings a locked request into line with its terms and the stored routes: its matches, what remains, and its status. '
  'Returns the event, if any, for the caller to publish.';

revoke all on all routines in schema imaging from public;

commit;
