-- The one reader of areas and footprints, so that psql, HTTP and Kafka agree.
begin;
call imaging.find_postgis();

drop function if exists imaging.read_area(text, text, boolean), imaging.parse_polygons, imaging.geojson_polygons,
  imaging.require_wgs84;

-- A thousand overlapping circles are crowded, but each half of them melts into one outline. Crossing strips do not.
create or replace function imaging.unite_crowded(p_regions geometry[], p_field text) returns geometry
language plpgsql set search_path from current as $$
declare
  v_half   constant integer := cardinality(p_regions) / 2;
  v_parts  geometry[] := p_regions;
  v_united geometry;
begin
  if v_half > 8 then
    v_parts := array[
      imaging.unite_crowded(p_regions[:v_half], p_field), imaging.unite_crowded(p_regions[v_half + 1:], p_field)];
  end if;
  perform imaging.refuse_if_crowded(imaging.is_crowded(st_collect(v_parts), p_spare_pairs => 50000), p_field);
  v_united := st_union(v_parts);
  perform imaging.refuse_if_crowded(st_npoints(v_united) > 20000 + 2 * st_npoints(st_collect(p_regions)), p_field);
  return v_united;
end $$;

create or replace function imaging.unite_features(
  p_shapes geometry[], p_labels text[], p_field text, p_repair boolean, p_geodesic boolean, p_crowded boolean)
returns geometry
language plpgsql set search_path from current set plan_cache_mode = force_generic_plan as $$
declare
  v_polygon geometry;
  v_label   text;
  v_hint    text;
  v_regions geometry[];
  v_size    integer := 0;
begin
  for v_polygon, v_label in
    select d.geom, nullif(concat_ws(', ', f.label, case when st_numgeometries(polygons) > 1
      then 'polygon ' || d.path[1] end), '')
    from unnest(p_shapes, p_labels) f (shape, label), st_collectionextract(f.shape, 3) polygons, st_dump(polygons) d
    where not st_isempty(d.geom)
  loop
    perform imaging.refuse_if_crowded(p_crowded and imaging.is_crowded(v_polygon), p_field);
    v_regions := array_append(v_regions, imaging.polygon_region(v_polygon, p_field, p_repair, p_geodesic));
    v_size := v_size + st_npoints(v_regions[cardinality(v_regions)]) - st_npoints(v_polygon);
    if v_size > 200000 then
      perform imaging.refuse(p_field, 'has outlines that are too long: they would need over 200000 more vertices');
    end if;
  end loop;

  v_label := null;
  if p_crowded then
    return st_collectionextract(
      imaging.unite_crowded(array(select region from unnest(v_regions) region order by region), p_field), 3);
  end if;
  return (select st_collectionextract(st_union(region), 3) from unnest(v_regions) region);
exception when sqlstate 'TG422' then
  get stacked diagnostics v_hint = pg_exception_hint;
  perform core.refuse('TG422', concat_ws(', in ', sqlerrm, v_label), v_hint, p_field);
  return null;
end $$;
comment on function imaging.unite_features is
  'What the polygons of all features enclose. A refusal names the feature and the polygon at fault.';

create or replace function imaging.require_marks_inside(
  p_area geometry, p_shapes geometry[], p_labels text[], p_field text) returns void
language plpgsql set search_path from current as $$
declare
  v_10_m constant double precision := 1e-4;
  v_mark record;
begin
  select f.label, substr(st_geometrytype(d.geom), 4) as kind into v_mark
  from unnest(p_shapes, p_labels) f (shape, label), st_dump(f.shape) d,
       st_translate(d.geom, -360 * round((st_xmin(d.geom) + st_xmax(d.geom)) / 720), 0) on_map
  where case
    when st_dimension(d.geom) = 2 or st_isempty(d.geom) then false
    when p_area is null then true
    when st_covers(p_area, on_map) then false
    else not st_dwithin(p_area, on_map, v_10_m) or st_length(st_difference(on_map, p_area)) > v_10_m
  end
  limit 1;
  if found then
    perform imaging.refuse(p_field,
      concat_ws(', in ', format('is not a polygon: it has a %L outside every polygon', v_mark.kind), v_mark.label),
      'Remove it, or give it a width with tgu requests import --buffer-km.');
  end if;
end $$;
comment on function imaging.require_marks_inside is
  'A point or a line inside the area is a label. One outside is ground that the customer may have meant to order.';

create or replace function imaging.read_area(
  p_text text, p_field text, p_repair boolean, p_geodesic boolean default false) returns geometry
language plpgsql set search_path from current as $$
declare
  v_most_bytes    constant integer := 16 * 1024 * 1024;
  v_most_vertices constant integer := 200000;
  v_features record;
  v_drawn    geometry;
  v_area     geometry;
  v_vertices integer;
  v_crowded  boolean;
begin
  if p_text is null then
    perform imaging.refuse(p_field, 'is required');
  elsif octet_length(p_text) > v_most_bytes then
    perform imaging.refuse(p_field, format('has %s bytes; the limit is %s', octet_length(p_text), v_most_bytes));
  end if;

  v_features := imaging.parse_features(p_text, p_field, p_repair);
  v_drawn := st_collect(v_features.shapes);
  v_vertices := st_npoints(v_drawn);
  if v_vertices > v_most_vertices then
    perform imaging.refuse(p_field, format('has %s vertices; the limit is %s', v_vertices, v_most_vertices),
      'Simplify the outline.');
  end if;

  v_area := st_collectionextract(v_drawn, 3);
  v_crowded := imaging.is_crowded(v_area);
  if v_crowded or imaging.is_plain(v_area, p_geodesic) is not true then
    if p_repair and st_nrings(v_area) > 1 then
      perform imaging.refuse_if_crowded(imaging.crowded_pairs(v_area) > 20000, p_field);
    end if;
    v_area := imaging.unite_features(v_features.shapes, v_features.labels, p_field, p_repair, p_geodesic, v_crowded);
  end if;

  -- Points and lines beside a footprint's polygons image nothing, so they are ignored wherever they lie.
  if st_npoints(st_collectionextract(v_drawn, 3)) < v_vertices and (v_area is null or not p_repair) then
    perform imaging.require_marks_inside(v_area, v_features.shapes, v_features.labels, p_field);
  end if;
  if v_area is null or imaging.is_sliver(v_area) then
    perform imaging.refuse(p_field, 'has no area');
  end if;
  return st_multi(v_area);
exception when data_exception or internal_error then
  perform imaging.refuse(p_field, 'is too degenerate to make a valid shape of: ' || left(sqlerrm, 200));
  return null;
end $$;
comment on function imaging.read_area is
  'Text to a valid MultiPolygon within the map, or a refusal that names the cause. p_repair is for footprints.';

create or replace function imaging.read_footprint(p_text text, p_field text, p_edges text) returns geometry
language plpgsql set search_path from current as $$
declare
  v_edges constant text := coalesce(nullif(lower(btrim(p_edges)), ''), 'geodesic');
begin
  if v_edges not in ('geodesic', 'planar') then
    perform imaging.refuse('edges', format('must be geodesic or planar, not %L', left(p_edges, 40)));
  end if;
  return imaging.read_area(p_text, p_field, p_repair => true, p_geodesic => v_edges = 'geodesic');
end $$;
comment on function imaging.read_footprint is
  'A route''s footprint as a valid MultiPolygon within the map. Its edges are geodesics unless p_edges is planar.';

revoke all on all routines in schema imaging from public;

commit;
