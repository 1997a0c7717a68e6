-- From rings as people and satellites draw them to valid polygons within 180°W to 180°E.
-- With p_repair, as for footprints, a ring may cross itself or be left open; for requests that is refused.
begin;
call imaging.find_postgis();

drop function if exists imaging.polygon_region(geometry, text, boolean), imaging.ring_region(geometry, text, boolean),
  imaging.is_plain(geometry);

create or replace function imaging.unwrap(p_ring geometry) returns geometry
language sql immutable
begin atomic
  with vertex as (
    select d.path[1] as place, st_x(d.geom) as x, st_y(d.geom) as y
    from st_dumppoints(st_removerepeatedpoints(p_ring)) d),
  edge as (
    select v.*, v.x - lag(v.x) over w as run, sign(v.y - lag(v.y) over w) as rise
    from vertex v
    window w as (order by v.place)),
  meridional as (
    select e.*,
           case when least(abs(e.run), abs(abs(e.run) - 360)) < 1e-5 then e.rise else 0 end as heading
    from edge e),
  turn as (
    select m.*, array[
      coalesce(lag(m.heading) over w, last_value(m.heading) over w), m.heading,
      coalesce(lead(m.heading) over w, first_value(m.heading) over w)] @> '{-1,1}' as doubles_back
    from meridional m
    where m.place > 1
    window w as (order by m.place rows between unbounded preceding and unbounded following)),
  moved as (
    select t.place, t.y, t.x - 360 * sum(
      case
        when abs(t.run) <= 180 or abs(t.run) > 360 + 1e-5 then 0
        when abs(t.run) > 360 - 1e-5 and t.doubles_back then 0
        else round(t.run / 360)
      end
    ) over (order by t.place) as x
    from turn t)
  select st_makeline(st_startpoint(p_ring) || array_agg(st_point(m.x, m.y, 4326) order by m.place)) from moved m;
end;
comment on function imaging.unwrap is
  'A ring with continuous longitudes. An edge of 180° to 360° goes the short way, except one of 360° '
  'without which the ring would double back along its meridian, as in a box around the world.';

create or replace function imaging.close_over_pole(p_line geometry) returns geometry
language sql immutable
begin atomic
  with vertex as (
    select d.path[1] as place, st_x(d.geom) as x, st_y(d.geom) as y,
           lead(st_x(d.geom)) over w as next_x, lead(st_y(d.geom)) over w as next_y
    from st_dumppoints(p_line) d
    window w as (order by d.path[1])),
  circuit as (
    select 360 * sign(sum(v.next_x - v.x)) as step,
           coalesce(
             max(v.y) filter (where abs(v.y) = 90 and v.next_y = v.y),
             case when sum((v.next_x - v.x) * sind((v.y + v.next_y) / 2)) * sum(v.next_x - v.x) >= 0
               then 90 else -90 end
           ) as pole,
           ceil(max(abs(v.x)) / 360)::integer + 1 as turns
    from vertex v),
  -- From the vertex nearest the pole, the way to the pole crosses nothing.
  nearest as (
    select v.place from vertex v, circuit c where v.next_x is not null order by abs(v.y - c.pole), v.place limit 1),
  repeated as (
    select st_makeline(st_point(v.x + turn * c.step, v.y, 4326) order by turn, v.place) as line
    from circuit c, nearest n, generate_series(-c.turns, c.turns) turn, vertex v
    where v.next_x is not null and (turn, v.place) >= (-c.turns, n.place) and (turn, v.place) <= (c.turns, n.place))
  select st_makeline(array[
    r.line, st_point(st_x(st_endpoint(r.line)), c.pole, 4326), st_point(st_x(st_startpoint(r.line)), c.pole, 4326),
    st_startpoint(r.line)])
  from repeated r, circuit c;
end;
comment on function imaging.close_over_pole is
  'Closes a line that circles the axis: over the pole that it has an edge on, otherwise around the smaller cap. '
  'It is repeated well past both sides of the map, because an orbit''s footprint reaches into its neighbouring turns.';

create or replace function imaging.fill_ring(p_ring geometry, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_drawn constant geometry := st_makepolygon(p_ring);
  v_check constant valid_detail := st_isvaliddetail(v_drawn);
  v_filled geometry;
begin
  if v_check.valid then
    return v_drawn;
  end if;

  v_filled := st_collectionextract(st_makevalid(v_drawn, 'method=structure'), 3);
  -- Spikes and repeated points enclose nothing, so only a true crossing makes the repair change the area.
  if not p_repair and abs(st_area(v_filled) - st_area(v_drawn)) > 1e-9 * st_area(v_filled) + 1e-14 then
    perform imaging.refuse(p_field, 'crosses itself near ' || imaging.place_text(v_check.location),
      'List the vertices in order along the outline.');
  end if;
  return v_filled;
end $$;

create or replace function imaging.closed_ring(p_ring geometry, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  -- The extent of a world-wide raster ends half a pixel past the poles.
  v_slack constant double precision := case when st_xmax(p_ring) - st_xmin(p_ring) >= 360 then 0.5 else 1e-4 end;
  v_reach constant double precision := greatest(-st_ymin(p_ring), st_ymax(p_ring));
  v_ring  geometry := p_ring;
begin
  if greatest(-st_xmin(p_ring), st_xmax(p_ring)) > 900 or v_reach > 90 + v_slack or st_length(p_ring) = 'NaN' then
    perform imaging.refuse(p_field,
      format('has a coordinate out of range: longitudes %s to %s (at most ±900), latitudes %s to %s (±90)',
        st_xmin(p_ring), st_xmax(p_ring), st_ymin(p_ring), st_ymax(p_ring)),
      'Give degrees on WGS 84, longitude first.');
  elsif v_reach > 90 then
    select st_makeline(st_point(st_x(d.geom), greatest(least(st_y(d.geom), 90), -90), 4326) order by d.path)
    into v_ring
    from st_dumppoints(p_ring) d;
  end if;

  if not st_isclosed(v_ring) then
    if not p_repair then
      perform imaging.require_small_gap(st_endpoint(v_ring), st_startpoint(v_ring), p_field);
    end if;
    v_ring := st_addpoint(v_ring, st_startpoint(v_ring));
  end if;
  if st_npoints(v_ring) < 4 then
    perform imaging.refuse(p_field, 'has a ring with no area: it has fewer than four points');
  end if;
  return v_ring;
end $$;
comment on function imaging.closed_ring is 'A ring that ends where it starts, and does not reach past a pole.';

create or replace function imaging.is_box(p_ring geometry) returns boolean
language sql immutable
return st_area(st_makepolygon(p_ring)) >= (1 - 1e-9) * st_area(st_envelope(p_ring))
  and st_length(p_ring) <= (1 + 1e-9) * st_perimeter(st_envelope(p_ring));
comment on function imaging.is_box is 'Whether a ring, as written, follows two meridians and two parallels.';

create or replace function imaging.require_one_reading(
  p_ring geometry, p_short_way geometry, p_field text, p_footprint boolean) returns void
language plpgsql set search_path from current as $$
declare
  v_circles constant boolean := abs(st_x(st_endpoint(p_short_way)) - st_x(st_startpoint(p_short_way))) > 180;
  v_width   constant double precision := st_xmax(p_short_way) - st_xmin(p_short_way);
  v_height  constant double precision := st_ymax(p_short_way) - st_ymin(p_short_way);
  v_west    constant double precision := st_xmin(p_short_way) - 360 * round(st_xmin(p_short_way) / 360);
  v_doubtful boolean;
begin
  if p_footprint then
    -- A swath's edges always go the short way, and it may be long and thin. Only a box can mean the rest of the world.
    v_doubtful := imaging.is_box(p_ring) and (v_width > 60 or v_height > least(90, 50 * v_width + 1));
  elsif v_circles then
    v_doubtful := exists (
      select from imaging.edges_of(p_short_way) e
      where abs(e.x1 - e.x0) * cosd((e.y0 + e.y1) / 2) > 45 or abs(e.y1 - e.y0) > 45);
  elsif v_width > 60 then
    v_doubtful := exists (select from imaging.edges_of(p_short_way) e where abs(e.x1 - e.x0) > 60);
  else
    -- A box that ends at a pole is as likely the cap as a wedge of it.
    v_doubtful := v_height > least(45, 5 * v_width + 1)
      or (imaging.is_box(p_ring) and greatest(-st_ymin(p_ring), st_ymax(p_ring)) = 90);
  end if;

  if v_doubtful and (st_isvaliddetail(st_makepolygon(p_ring))).valid then
    perform imaging.refuse(p_field, format(
      'is ambiguous: it may run from longitude %s east to %s (%s° wide), or %s. For the first, add vertices until no '
      'edge spans over 180°; for the second, %s',
      st_xmin(p_ring), st_xmax(p_ring), round((st_xmax(p_ring) - st_xmin(p_ring))::numeric, 5)::double precision,
      case when v_circles then 'circle a pole' else format('the other way round, from %s east to %s (%s° wide)',
        round(v_west::numeric, 5)::double precision, round((v_west + v_width)::numeric, 5)::double precision,
        round(v_width::numeric, 5)::double precision) end,
      case when v_circles then 'until none spans over 45°' else 'write those longitudes' end));
  end if;
end $$;
comment on function imaging.require_one_reading is
  'Refuses a ring that makes as much sense as written as it does with its long edges taken the short way.';

create or replace function imaging.fold_onto_map(p_shape geometry) returns geometry
language sql immutable
begin atomic
  select coalesce(st_union(st_translate(part, -360 * turn, 0)), 'SRID=4326;POLYGON EMPTY')
  from generate_series(round(st_xmin(p_shape) / 360)::integer - 1, round(st_xmax(p_shape) / 360)::integer + 1) turn,
       imaging.overlap(st_makeenvelope(360 * turn - 180, -90, 360 * turn + 180, 90, 4326), p_shape) part
  where st_xmax(part) - st_xmin(part) > 1e-5;
end;
comment on function imaging.fold_onto_map is
  'Moves what lies past 180°E or 180°W onto the map, unless it is no more than a rounding error.';

create or replace function imaging.ring_region(
  p_ring geometry, p_field text, p_repair boolean, p_geodesic boolean, p_is_shell boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_world          constant geometry := st_makeenvelope(-180, -90, 180, 90, 4326);
  v_hemisphere_km2 constant double precision := 255032812;
  v_ring   constant geometry := imaging.closed_ring(p_ring, p_field, p_repair);
  v_line   geometry := v_ring;
  v_moved  boolean := false;
  v_turns  double precision;
  v_region geometry;
begin
  if st_xmax(v_ring) - st_xmin(v_ring) > 180 then
    v_line := imaging.unwrap(v_ring);
    v_moved := not st_removerepeatedpoints(v_line) = st_removerepeatedpoints(v_ring);
  end if;
  perform imaging.require_order(v_line, p_field);
  v_turns := round(abs(st_x(st_endpoint(v_line)) - st_x(st_startpoint(v_line))) / 360);
  if v_turns > 1 or st_xmax(v_line) - st_xmin(v_line) > 1080 then
    perform imaging.refuse(p_field, 'is ambiguous: a ring winds around the Earth more than once',
      'Add vertices so that no edge spans over 180°, and cut the shape at the antimeridian.');
  elsif v_moved then
    perform imaging.require_one_reading(v_ring, v_line, p_field, p_repair);
  end if;

  if v_turns = 0 and st_npoints(v_line) < 4 then
    return 'SRID=4326;POLYGON EMPTY'::geometry;
  elsif p_geodesic then
    v_line := imaging.along_geodesics(v_line, p_field);
  end if;

  if v_turns = 1 then
    v_region := imaging.overlap(v_world, imaging.fill_ring(imaging.close_over_pole(v_line), p_field, p_repair));
  else
    v_region := imaging.fill_ring(st_setpoint(v_line, -1, st_startpoint(v_line)), p_field, p_repair);
    if st_xmin(v_line) < -180 or st_xmax(v_line) > 180 then
      v_region := imaging.fold_onto_map(v_region);
    end if;
  end if;

  if st_xmax(v_line) - st_xmin(v_line) <= 180 then
    return v_region;
  elsif imaging.area_km2(v_region) <= v_hemisphere_km2 then
    return v_region;
  elsif p_repair and p_is_shell and not imaging.is_box(v_ring) then
    return st_difference(v_world, v_region);
  elsif v_moved and not p_repair then
    perform imaging.refuse(p_field, format('is ambiguous: a ring across the antimeridian may hold over half the Earth '
      '(%s km²), or the rest of it. Cut the shape at the antimeridian', round(imaging.area_km2(v_region))::bigint));
  end if;
  return v_region;
end $$;
comment on function imaging.ring_region is
  'What one ring encloses, whichever way it winds. A footprint that is no box takes the smaller side of the globe.';

create or replace function imaging.is_plain(p_shape geometry, p_geodesic boolean) returns boolean
language sql immutable
return st_xmin(p_shape) >= -180 and st_xmax(p_shape) <= 180 and st_xmax(p_shape) - st_xmin(p_shape) <= 180
  and st_ymin(p_shape) >= -90 and st_ymax(p_shape) <= 90
  and (st_isvaliddetail(p_shape)).valid and (not p_geodesic or imaging.has_short_edges(p_shape));
comment on function imaging.is_plain is
  'Valid, clear of the antimeridian, and with no edge to bend: it means what it says in the plane.';

create or replace function imaging.polygon_region(
  p_polygon geometry, p_field text, p_repair boolean, p_geodesic boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_shell geometry;
  v_holes geometry;
begin
  if imaging.is_plain(p_polygon, p_geodesic) then
    return p_polygon;
  end if;

  v_shell := imaging.ring_region(st_exteriorring(p_polygon), p_field, p_repair, p_geodesic, p_is_shell => true);
  if st_nrings(p_polygon) = 1 then
    return v_shell;
  end if;

  select st_union(imaging.ring_region(st_exteriorring(r.geom), p_field, p_repair, p_geodesic, p_is_shell => false))
  into v_holes
  from st_dumprings(p_polygon) r
  where r.path[1] > 0;
  if not p_repair and exists (select from imaging.tiles_of(st_difference(v_holes, v_shell))) then
    perform imaging.refuse(p_field, 'has a hole outside its shell', 'Separate outlines belong in a MultiPolygon.');
  end if;
  return st_difference(v_shell, v_holes);
end $$;

revoke all on all routines in schema imaging from public;

commit;
