-- Edges are straight in longitude and latitude (RFC 7946): shapes are cut in that plane and measured on WGS 84.
begin;
call imaging.find_postgis();

create or replace function imaging.sinc(p_x double precision) returns double precision
language sql immutable parallel safe
return case when p_x = 0 then 1 else sin(p_x) / p_x end;

-- The area from the equator up to a latitude is a sine series; this is its mean along the edge, times the edge's width.
create or replace function imaging.km2_under_edge(
  p_width double precision, p_middle double precision, p_half_rise double precision) returns double precision
language sql immutable parallel safe
return p_width * (
  40544237.135322794 * sin(p_middle) * imaging.sinc(p_half_rise)
  - 45426.58165661697 * sin(3 * p_middle) * imaging.sinc(3 * p_half_rise)
  + 68.6723156379849 * sin(5 * p_middle) * imaging.sinc(5 * p_half_rise));
comment on function imaging.km2_under_edge is 'The signed area between an edge and the equator. Angles are in radians.';

-- Counting from the south-west corner of the map keeps a coordinate such as 1e-300 from underflowing.
create or replace function imaging.measure(p_shape geometry) returns table (km2 double precision)
language sql immutable parallel safe rows 1
begin atomic
  select greatest(sum(imaging.km2_under_edge(e.x - e.x0, (e.y + e.y0 - pi()) / 2, (e.y - e.y0) / 2)), 0)
  from (
    select v.place, v.x, v.y, lag(v.x) over () as x0, lag(v.y) over () as y0
    from (
      select (d.point).path[cardinality((d.point).path)] as place,
             radians(st_x((d.point).geom) + 180) as x, radians(st_y((d.point).geom) + 90) as y
      from (select st_dumppoints(st_forcepolygoncw(p_shape)) as point) d
      offset 0) v) e
  where e.place > 1;
end;
comment on function imaging.measure is 'imaging.area_km2 in a form that the planner folds into the calling query.';

create or replace function imaging.area_km2(p_shape geometry) returns double precision
language plpgsql immutable parallel safe security definer set search_path from current as $$
begin
  return (select m.km2 from imaging.measure(p_shape) m);
end $$;
comment on function imaging.area_km2 is
  'The true area of polygons: a sum over their edges, so the parts add up to the whole.';

create or replace function imaging.overlap(p_large geometry, p_small geometry) returns geometry
language sql immutable parallel safe
return case
  when st_containsproperly(p_large, p_small) then p_small
  else st_collectionextract(st_intersection(p_small, p_large), 3)
end;
comment on function imaging.overlap is 'The polygons that two shapes share.';

-- The first test settles nearly every piece, at a hundredth of the buffer's cost.
create or replace function imaging.is_sliver(p_piece geometry) returns boolean
language sql immutable parallel safe
return st_area(p_piece) <= 2e-6 * st_perimeter(p_piece) and st_isempty(st_buffer(p_piece, -1e-6::double precision, ''));
comment on function imaging.is_sliver is
  'Nowhere wider than about 22 cm: what rounding leaves between abutting footprints.';

create or replace function imaging.clip_in_halves(p_shape geometry) returns geometry
language plpgsql immutable parallel safe set search_path from current as $$
declare
  v_box constant box3d := box3d(p_shape);
  -- Just off the middle, where a symmetric shape has vertices.
  v_x constant double precision := st_xmin(v_box) * 0.4987 + st_xmax(v_box) * 0.5013;
  v_y constant double precision := st_ymin(v_box) * 0.4987 + st_ymax(v_box) * 0.5013;
  v_wide constant boolean := st_xmax(v_box) - st_xmin(v_box) > st_ymax(v_box) - st_ymin(v_box);
begin
  if st_npoints(p_shape) <= 128 or st_length(st_boundingdiagonal(p_shape)) < 1e-4 then
    return p_shape;
  end if;
  return st_collectionextract(st_collect(
    imaging.clip_in_halves(st_clipbybox2d(p_shape, case when v_wide
      then st_makeenvelope(-999, -999, v_x, 999) else st_makeenvelope(-999, -999, 999, v_y) end)),
    imaging.clip_in_halves(st_clipbybox2d(p_shape, case when v_wide
      then st_makeenvelope(v_x, -999, 999, 999) else st_makeenvelope(-999, v_y, 999, 999) end))), 3);
end $$;
comment on function imaging.clip_in_halves is 'Polygons halved until they are small. The pieces may be invalid.';

-- st_subdivide takes 35 times as long for ten times the vertices of a ragged outline, because each of its cuts looks
-- for crossings among all the edges. Clipping does not, and is right for nearly every shape.
create or replace function imaging.precut(p_shape geometry) returns geometry
language plpgsql immutable set search_path from current as $$
declare
  v_pieces geometry;
begin
  v_pieces := imaging.clip_in_halves(p_shape);
  if abs(st_area(v_pieces) - st_area(p_shape)) <= 1e-10 * st_area(p_shape)
    and not exists (select from st_dump(v_pieces) piece where not (st_isvaliddetail(piece.geom)).valid)
  then
    return v_pieces;
  end if;
  return p_shape;
exception when internal_error then
  return p_shape;
end $$;
comment on function imaging.precut is 'Polygons in small valid pieces, or as they were if clipping spoils them.';

create or replace function imaging.tiles_of(p_shape geometry) returns table (shape geometry)
language sql immutable rows 2
begin atomic
  select t.shape
  from (
    select st_subdivide(case when st_npoints(p.shape) > 1000 then imaging.precut(p.shape) else p.shape end, 128)
    from (select st_collectionextract(p_shape, 3) as shape offset 0) p) t (shape)
  where not imaging.is_sliver(t.shape);
end;
comment on function imaging.tiles_of is 'A shape as polygons of at most 128 vertices, without slivers.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.area_km2 to tgu_reader;

commit;
