-- The edges of a ring: how they bend on the map, and whether they are in any order at all.
begin;
call imaging.find_postgis();

create or replace function imaging.edges_of(p_shape geometry)
returns table (place integer, x0 double precision, y0 double precision, x1 double precision, y1 double precision)
language sql immutable parallel safe rows 100
begin atomic
  select e.place, e.x0, e.y0, e.x, e.y
  from (
    select v.place, v.x, v.y, lag(v.x) over () as x0, lag(v.y) over () as y0
    from (
      select (d.point).path[cardinality((d.point).path)] as place,
             st_x((d.point).geom) as x, st_y((d.point).geom) as y
      from (select st_dumppoints(p_shape) as point) d
      offset 0) v) e
  where e.place > 1;
end;
comment on function imaging.edges_of is 'Each edge of lines or polygons, with the place of its end in its ring.';

-- Most footprints have a vertex every 10 km. This finds that out without visiting their edges in SQL.
create or replace function imaging.has_short_edges(p_shape geometry) returns boolean
language plpgsql immutable set search_path from current as $$
declare
  v_12_km    constant double precision := 0.108;
  v_latitude constant double precision := greatest(st_ymin(p_shape), -st_ymax(p_shape), 0);
  v_to_scale constant geometry := st_scale(p_shape, greatest(cosd(v_latitude), v_12_km), 1);
begin
  if st_perimeter(v_to_scale) + st_length(v_to_scale) > v_12_km * st_npoints(p_shape) then
    return false;
  end if;
  return st_npoints(st_segmentize(v_to_scale, v_12_km)) <= st_npoints(p_shape);
end $$;
comment on function imaging.has_short_edges is 'True only if no edge is over 12 km long, or 1° of longitude wide.';

-- A geodesic strays from the straight line by at most a quarter of its length times the turn of its heading, and by
-- a quarter as much in each of its halves.
create or replace function imaging.geodesic_parts(p_run double precision, p_y0 double precision, p_y1 double precision)
returns integer
language plpgsql immutable parallel safe as $$
declare
  v_5_m  constant double precision := 0.005;
  v_turn double precision;
  v_km   constant double precision :=
    111.2 * (point(p_run * cosd(least(abs(p_y0), abs(p_y1))), p_y1) <-> point(0, p_y0));
begin
  if abs(p_y1 - p_y0) < 1e-9 or abs(p_run) < 1e-9 or abs(p_run) > 180 then
    return 1;
  elsif 90 in (abs(p_y0), abs(p_y1)) then
    return 2;
  elsif v_km <= 12 and abs(p_run) <= 1 then
    return 1;
  end if;
  v_turn := radians(abs(p_run)) * least(sind(greatest(abs(p_y0), abs(p_y1))) + v_km / 12742, 1);
  return ceil(sqrt(v_km * v_turn / 4 / v_5_m));
end $$;
comment on function imaging.geodesic_parts is
  'How many straight parts follow an edge''s geodesic within 5 m. A short edge, or one along a parallel, is one part.';

create or replace function imaging.geodesic_vertices(
  p_x0 double precision, p_y0 double precision, p_x1 double precision, p_y1 double precision, p_parts integer)
returns geometry[]
language plpgsql immutable set search_path from current set plan_cache_mode = force_generic_plan as $$
declare
  v_start   constant geography := st_point(0, p_y0, 4326);
  v_end     constant geography := st_point(abs(p_x1 - p_x0), p_y1, 4326);
  v_step    constant double precision := st_distance(v_start, v_end) / p_parts;
  v_azimuth constant double precision := coalesce(st_azimuth(v_start, v_end), 0);
  v_x       double precision := p_x0;
  v_y       double precision := p_y0;
  v_next    geometry;
  v_parts   integer;
  v_found   geometry[];
begin
  -- The way to a pole is the meridian of the edge's other end.
  if abs(p_y0) = 90 then
    return array[st_point(p_x1, p_y0, 4326), st_point(p_x1, p_y1, 4326)];
  elsif abs(p_y1) = 90 then
    return array[st_point(p_x0, p_y1, 4326), st_point(p_x1, p_y1, 4326)];
  end if;

  for part in 1 .. p_parts loop
    if part = p_parts then
      v_next := st_point(p_x1, p_y1, 4326);
    else
      v_next := st_project(v_start, part * v_step, v_azimuth)::geometry;
      v_next := st_point(p_x0 + sign(p_x1 - p_x0) * abs(st_x(v_next)), st_y(v_next), 4326);
    end if;
    -- Beside a pole nearly all of the turn falls into a few parts, which are divided again.
    v_parts := case when abs(st_x(v_next) - v_x) > 1 and v_step > 5
      then imaging.geodesic_parts(st_x(v_next) - v_x, v_y, st_y(v_next)) else 1 end;
    if v_parts > 1 then
      v_found := v_found || imaging.geodesic_vertices(v_x, v_y, st_x(v_next), st_y(v_next), v_parts);
    else
      v_found := v_found || v_next;
    end if;
    v_x := st_x(v_next);
    v_y := st_y(v_next);
  end loop;
  return v_found;
end $$;
comment on function imaging.geodesic_vertices is
  'Points along a geodesic on WGS 84, from after its start to its end, with continuous longitudes.';

create or replace function imaging.along_geodesics(p_line geometry, p_field text) returns geometry
language plpgsql set search_path from current set plan_cache_mode = force_generic_plan as $$
declare
  v_most_added constant integer := 50000;
  v_edge     record;
  v_parts    integer;
  v_added    integer := 0;
  v_vertices geometry[] := array[st_startpoint(p_line)];
begin
  if imaging.has_short_edges(p_line) then
    return p_line;
  end if;

  for v_edge in select * from imaging.edges_of(p_line) loop
    v_parts := imaging.geodesic_parts(v_edge.x1 - v_edge.x0, v_edge.y0, v_edge.y1);
    v_added := v_added + v_parts - 1;
    if v_added > v_most_added then
      perform imaging.refuse(p_field, 'has an outline that is too long: it would go round the Earth over ten times');
    end if;
    v_vertices := v_vertices || case v_parts
      when 1 then st_point(v_edge.x1, v_edge.y1, 4326)
      else st_makeline(imaging.geodesic_vertices(v_edge.x0, v_edge.y0, v_edge.x1, v_edge.y1, v_parts))
    end;
  end loop;
  return st_makeline(v_vertices);
end $$;
comment on function imaging.along_geodesics is
  'A line with continuous longitudes, given enough vertices that its straight edges follow its geodesics.';

-- GEOS cannot be interrupted, and its time goes by the pairs of edges that come near each other. An outline has a few
-- edges of a given length in any square of that side; vertices in no order have hundreds, wherever the rest lies.
create or replace function imaging.crowded_pairs(p_shape geometry) returns double precision
language plpgsql immutable set search_path from current set plan_cache_mode = force_generic_plan as $$
begin
  return (
    select coalesce(sum(square.edges * (square.edges - 1) / 2), 0)
    from (
      select count(*)::double precision as edges
      from (
        select e.x0 + e.x1 + 360 as x, e.y0 + e.y1 + 180 as y,
               2 ^ ceil(ln(greatest(abs(e.x1 - e.x0), abs(e.y1 - e.y0), 1e-12)) / ln(2::double precision)) as side
        from imaging.edges_of(st_removerepeatedpoints(p_shape)) e
        offset 0) e
      group by e.side, floor(e.x / 2 / e.side), floor(e.y / 2 / e.side)
      having count(*) > 8) square);
end $$;
comment on function imaging.crowded_pairs is 'Estimates, in linear time, how many pairs of edges might cross.';

create or replace function imaging.is_crowded(p_shape geometry, p_spare_pairs integer default 500000)
returns boolean
language sql immutable
return st_npoints(p_shape) > 1000 and imaging.crowded_pairs(p_shape) > p_spare_pairs + 30 * st_npoints(p_shape);
comment on function imaging.is_crowded is 'Too crowded even to be checked or cut into tiles within a second or so.';

create or replace function imaging.refuse_if_crowded(p_crowded boolean, p_field text) returns void
language plpgsql as $$
begin
  if p_crowded then
    perform imaging.refuse(p_field, 'has too many edges on top of one another, as when it crosses itself '
      'because its vertices are not in order', 'List the vertices in order along the outline, or simplify it.');
  end if;
end $$;

create or replace function imaging.place_text(p_point geometry) returns text
language sql immutable
return format('longitude %s, latitude %s',
  round((st_x(p_point) - 360 * round(st_x(p_point) / 360))::numeric, 5), round(st_y(p_point)::numeric, 5));

create or replace function imaging.require_order(p_line geometry, p_field text) returns void
language plpgsql set search_path from current as $$
declare
  v_most_crossings constant integer := least(12 + st_npoints(p_line) / 10, 2000);
begin
  if st_npoints(p_line) <= 8 or st_issimple(p_line) then
    return;
  end if;
  -- Counting the crossings is safe only where few edges are crowded.
  if imaging.crowded_pairs(p_line) <= 20000 then
    if st_numgeometries(st_unaryunion(p_line)) / 2 <= v_most_crossings then
      return;
    end if;
  end if;
  perform imaging.refuse(p_field, 'crosses itself again and again: its vertices are not in order along an outline',
    'List the vertices in order along the outline.');
end $$;
comment on function imaging.require_order is
  'Refuses a ring that crosses itself far more often than an orbit does. Its repair would take long and mean nothing.';

revoke all on all routines in schema imaging from public;

commit;
