-- From rings as people and satellites draw them to valid polygons within 180°W to 180°E.
-- With p_repair, as for routes, a ring may cross itself; without it, as for requests, that is refused.
begin;
call imaging.find_postgis();

drop function imaging.polygon_region;
drop function imaging.is_plain;
drop function imaging.ring_region;
drop function imaging.fold_onto_map;
drop function imaging.require_one_reading;
drop function imaging.is_box;
drop function imaging.closed_ring;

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
    select e.*, case when abs(e.run) in (0, 360) then e.rise else 0 end as heading from edge e),
  turn as (
    select m.*, array[
      coalesce(lag(m.heading) over w, last_value(m.heading) over w), m.heading,
      coalesce(lead(m.heading) over w, first_value(m.heading) over w)] @> '{-1,1}' as doubles_back
    from meridional m
    where m.place > 1
    window w as (order by m.place rows between unbounded preceding and unbounded following)),
  moved as (
    select t.place, t.y, t.x - 360 * sum(
      case when abs(t.run) <= 180 or (abs(t.run) = 360 and t.doubles_back) then 0 else round(t.run / 360) end
    ) over (order by t.place) as x
    from turn t)
  select st_makeline(st_startpoint(p_ring) || array_agg(st_point(m.x, m.y, 4326) order by m.place)) from moved m;
end;
comment on function imaging.unwrap is
  'A ring with continuous longitudes. An edge of over 180° goes the short way, except one of exactly 360° '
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

  -- A ring a hundred times as long as it is wide is a scribble, whose repair takes time by the square of its vertices.
  if st_length(p_ring) <= 100 * st_length(st_boundingdiagonal(p_ring)) then
    v_filled := st_collectionextract(st_makevalid(v_drawn, 'method=structure'), 3);
    -- Spikes and repeated points enclose nothing, so only a true crossing makes the repair change the area.
    if p_repair or abs(st_area(v_filled) - st_area(v_drawn)) <= 1e-9 * st_area(v_filled) + 1e-14 then
      return v_filled;
    end if;
  end if;

  perform imaging.refuse(p_field, format('crosses itself near longitude %s, latitude %s',
    round((st_x(v_check.location) - 360 * round(st_x(v_check.location) / 360))::numeric, 5),
    round(st_y(v_check.location)::numeric, 5)), 'List the vertices in order along the outline.');
  return null;
end $$;

create or replace function imaging.ring_region(p_ring geometry, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_hemisphere_km2 constant double precision := 255032812;
  v_advice constant text := 'Add vertices so that no edge spans over 180°, and cut the shape at the antimeridian.';
  v_line   geometry := p_ring;
  v_turns  double precision;
  v_filled geometry;
  v_region geometry;
begin
  if st_xmax(p_ring) - st_xmin(p_ring) > 180 then
    v_line := imaging.unwrap(p_ring);
  end if;
  v_turns := round(abs(st_x(st_endpoint(v_line)) - st_x(st_startpoint(v_line))) / 360);
  if v_turns > 1 or st_xmax(v_line) - st_xmin(v_line) > 1080 then
    perform imaging.refuse(p_field, 'is ambiguous: a ring winds around the Earth more than once', v_advice);
  elsif v_turns = 0 and st_npoints(v_line) < 4 then
    return 'SRID=4326;POLYGON EMPTY'::geometry;
  end if;

  v_filled := imaging.fill_ring(
    case v_turns when 1 then imaging.close_over_pole(v_line) else v_line end, p_field, p_repair);
  if v_turns = 1 then
    v_region := imaging.overlap(st_makeenvelope(-180, -90, 180, 90, 4326), v_filled);
  elsif st_xmin(v_line) < -180 or st_xmax(v_line) > 180 then
    select st_union(st_translate(
      imaging.overlap(st_makeenvelope(360 * turn - 180, -90, 360 * turn + 180, 90, 4326), v_filled), -360 * turn, 0))
    into v_region
    from generate_series(round(st_xmin(v_line) / 360)::integer - 1, round(st_xmax(v_line) / 360)::integer + 1) turn;
  else
    v_region := v_filled;
  end if;

  if st_removerepeatedpoints(v_line) = st_removerepeatedpoints(p_ring) then
    return v_region;
  elsif imaging.area_km2(v_region) > v_hemisphere_km2 then
    perform imaging.refuse(p_field, 'is ambiguous: a ring crosses the antimeridian and holds over half the Earth',
      v_advice);
  end if;
  return v_region;
end $$;
comment on function imaging.ring_region is 'What one ring encloses, whichever way it winds.';

create or replace function imaging.is_plain(p_shape geometry) returns boolean
language sql immutable
return st_xmin(p_shape) >= -180 and st_xmax(p_shape) <= 180 and st_xmax(p_shape) - st_xmin(p_shape) <= 180
  and (st_isvaliddetail(p_shape)).valid;
comment on function imaging.is_plain is 'Valid, and clear of the antimeridian: it means what it says in the plane.';

create or replace function imaging.polygon_region(p_polygon geometry, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_shell geometry;
  v_holes geometry;
begin
  if exists (select from st_dumprings(p_polygon) r where not st_isclosed(st_exteriorring(r.geom))) then
    perform imaging.refuse(p_field, 'has a ring that is not closed', 'End each ring with its first point.');
  elsif exists (select from st_dumprings(p_polygon) r where st_npoints(r.geom) < 4) then
    perform imaging.refuse(p_field, 'has a ring with no area: it has fewer than four points');
  elsif imaging.is_plain(p_polygon) then
    return p_polygon;
  end if;

  v_shell := imaging.ring_region(st_exteriorring(p_polygon), p_field, p_repair);
  select st_union(imaging.ring_region(st_exteriorring(r.geom), p_field, p_repair)) into v_holes
  from st_dumprings(p_polygon) r
  where r.path[1] > 0;

  if v_holes is null then
    return v_shell;
  elsif not p_repair and exists (select from imaging.tiles_of(st_difference(v_holes, v_shell))) then
    perform imaging.refuse(p_field, 'has a hole outside its shell', 'Separate outlines belong in a MultiPolygon.');
  end if;
  return st_difference(v_shell, v_holes);
end $$;

revoke all on all routines in schema imaging from public;

commit;
