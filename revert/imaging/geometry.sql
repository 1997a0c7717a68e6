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

create or replace function imaging.tiles_of(p_shape geometry) returns table (shape geometry)
language sql immutable parallel safe rows 2
begin atomic
  select t.shape
  from (select st_subdivide(st_collectionextract(p_shape, 3), 128) as shape) t
  where not imaging.is_sliver(t.shape);
end;
comment on function imaging.tiles_of is 'A shape as polygons of at most 128 vertices, without slivers.';

drop function imaging.precut;
drop function imaging.clip_in_halves;

revoke all on all routines in schema imaging from public;
grant execute on function imaging.area_km2 to tgu_reader;

commit;
