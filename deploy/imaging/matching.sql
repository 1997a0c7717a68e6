-- Crediting new routes to the requests that they meet. The result is that of taking the routes one by one; a batch is
-- handled in a few large statements because that is several times as fast.
begin;
call imaging.find_postgis();

drop function imaging.match_routes, imaging.credit, imaging.subtract, imaging.limits_with;

comment on type imaging.route_outcome is
  'APPLIED: new, or a higher revision. DUPLICATE: seen before, or a lower revision. CONFLICT: this revision was seen '
  'with other content. The last two change nothing.';

-- In parts, because the box around a long slanted strip holds far more than the strip.
create or replace function imaging.tiles_met(p_footprint geometry) returns table (request_id uuid, tile_nos integer[])
language sql stable
begin atomic
  select tile.request_id, array_agg(distinct tile.tile_no)
  from (select st_subdivide(p_footprint, 128) as shape) part
  join imaging.area_tile tile on st_intersects(part.shape, tile.shape)
  group by tile.request_id;
end;
comment on function imaging.tiles_met is 'The requests that a footprint meets, each with the tiles that it meets.';

create or replace function imaging.is_in_window(p_request imaging.request, p_route imaging.route) returns boolean
language sql immutable
return (p_request).begins_at <= (p_route).ends_at and (p_request).ends_at >= (p_route).begins_at;

create or replace function imaging.check_hit(
  p_turn integer, p_route imaging.route, p_request imaging.request, p_tile_nos integer[]) returns imaging.checked_hit
language sql stable
return row(p_turn, (p_route).route_id, (p_request).request_id, p_tile_nos, (p_route).version,
  imaging.failed_limits(p_request, p_route), imaging.unchecked_limits(p_request, p_route))::imaging.checked_hit;

create or replace function imaging.lock_hits(p_route_ids text[], p_settings imaging.settings, p_among uuid[])
returns imaging.checked_hit[]
language plpgsql set search_path from current as $$
begin
  return array(
    with met_in_lock_order as materialized (
      select n.turn::integer, n.route_id, t.request_id, t.tile_nos
      from unnest(p_route_ids) with ordinality n (route_id, turn), imaging.route_by_id(n.route_id) route,
           imaging.tiles_met(route.footprint) t
      where p_among is null or t.request_id = any (p_among)
      order by t.request_id)
    select locked.hit
    from met_in_lock_order m, lateral (
      select imaging.check_hit(m.turn, route, r, m.tile_nos) as hit
      from imaging.route route, imaging.request r
      where route.route_id = m.route_id and r.request_id = m.request_id
        -- Without `is true` the planner may prefer the index of live requests to the key.
        and (imaging.is_in_window(r, route) and imaging.takes_routes(r, p_settings.late_passport_window)) is true
      for no key update of r) locked);
end $$;
comment on function imaging.lock_hits is
  'Locks the requests that take these new routes, and returns a hit for each pair. A null p_among means any request.';

create or replace function imaging.credit(p_hits imaging.checked_hit[], p_assumed text[]) returns uuid[]
language plpgsql set search_path from current as $$
declare
  v_changed uuid[];
begin
  with match as materialized (
    select c.*, (c.request).match_count + c.place as match_no, (c.request).status as status_before,
           h.route_version, h.failed, h.unchecked
    from imaging.cut_requests(array(
      select row(
        h.turn, h.route_id, h.request_id, h.tile_nos, imaging.is_fit(h.failed, h.unchecked, p_assumed))::imaging.hit
      from unnest(p_hits) h)) c
    join unnest(p_hits) h using (request_id, route_id)
    -- An earlier route may have left only slivers, and so have completed the request sooner than its area foretold.
    where c.km2_before > 0),
  recorded as (
    insert into imaging.request_route_match (
      route_id, route_version, request_id, match_no, refused_for, unchecked, awaited,
      original_km2, applied_km2, original_intersection, applied_intersection)
    select m.route_id, m.route_version, m.request_id, m.match_no, m.failed, m.unchecked,
           imaging.awaited_limits(m.failed, m.unchecked, p_assumed),
           m.original_km2, m.km2_before - m.km2_after, m.original, m.applied
    from match m),
  credited as (
    update imaging.request r
    set remaining_km2 = m.km2_after, status = imaging.status_of(r, m.km2_after), piece_count = m.pieces_after,
        match_count = m.match_no, last_matched_at = core.now()
    from (
      select distinct on (m.request_id) m.request_ctid, m.km2_after, m.pieces_after, m.match_no, m.status_before
      from match m
      order by m.request_id, m.match_no desc) m
    where r.ctid = m.request_ctid
    returning r.request_id, r.status <> m.status_before as is_changed)
  select array_agg(c.request_id) into v_changed from credited c where c.is_changed;
  return v_changed;
end $$;
comment on function imaging.credit is
  'Records new matches on locked requests, and returns those whose status changed. Only the last route of each request '
  'may complete it.';

create or replace function imaging.km2_at_most(p_shape geometry) returns double precision
language sql immutable
return 12500 * st_area(p_shape) * cosd(greatest(st_ymin(p_shape), -st_ymax(p_shape), 0));
comment on function imaging.km2_at_most is
  'A quick upper bound of an area: each square degree is taken at the shape''s latitude nearest the equator.';

create or replace function imaging.in_rounds(p_hits imaging.checked_hit[], p_assumed text[])
returns table (round bigint, hits imaging.checked_hit[])
language sql stable
begin atomic
  with bounded as (
    select h as hit, h.request_id, h.turn,
      sum((select imaging.km2_at_most(r.footprint) from imaging.route r where r.route_id = h.route_id))
        filter (where imaging.is_fit(h.failed, h.unchecked, p_assumed)) over earlier as most_km2_before
    from unnest(p_hits) h
    window earlier as (partition by h.request_id order by h.turn rows between unbounded preceding and 1 preceding)),
  numbered as (
    select b.hit, count(*) filter (where b.most_km2_before is not null and (
        select imaging.status_of(r, r.remaining_km2 - b.most_km2_before) = 'COMPLETED'
        from imaging.request r where r.request_id = b.request_id)
      ) over (partition by b.request_id order by b.turn) as round
    from bounded b)
  select n.round, array_agg(n.hit) from numbered n group by n.round order by n.round;
end;
comment on function imaging.in_rounds is
  'Round 0 holds each request''s hits up to the first that might complete it. Each later round holds one more.';

create or replace function imaging.credit_until_complete(p_hits imaging.checked_hit[], p_assumed text[])
returns uuid[]
language plpgsql set search_path from current as $$
declare
  v_round   bigint;
  v_hits    imaging.checked_hit[];
  v_changed uuid[];
begin
  for v_round, v_hits in select * from imaging.in_rounds(p_hits, p_assumed) loop
    if v_round > 0 then
      v_hits := array(
        select h from unnest(v_hits) h
        where (select r.status from imaging.request r where r.request_id = h.request_id) <> 'COMPLETED');
      exit when v_hits = '{}';
    end if;
    v_changed := v_changed || imaging.credit(v_hits, p_assumed);
  end loop;
  return v_changed;
end $$;
comment on function imaging.credit_until_complete is
  'Credits hits to locked requests, none after the one that completes it. Returns the requests whose status changed.';

revoke all on all routines in schema imaging from public;

commit;
