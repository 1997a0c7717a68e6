-- The one reader of areas and footprints, so that psql, HTTP and Kafka agree.
begin;
call imaging.find_postgis();

drop function imaging.read_footprint;
drop function imaging.read_area;
drop function imaging.require_marks_inside;
drop function imaging.unite_features;
drop function imaging.unite_crowded;

create or replace function imaging.require_wgs84(p_crs text, p_field text) returns void
language plpgsql as $$
begin
  if p_crs !~* '(CRS:?84h?|\m4326|\m4979)$' then
    perform imaging.refuse(p_field, format('is in %s, not in WGS 84 longitude and latitude', left(p_crs, 80)),
      'Export it with the CRS EPSG:4326.');
  end if;
end $$;

create or replace function imaging.geojson_polygons(p_object jsonb, p_field text, p_depth integer default 0)
returns geometry
language plpgsql set search_path from current as $$
declare
  v_type    constant text := lower(p_object ->> 'type');
  v_members constant jsonb := case v_type
    when 'featurecollection' then p_object -> 'features'
    when 'geometrycollection' then p_object -> 'geometries'
    when 'feature' then jsonb_build_array(p_object -> 'geometry')
  end;
  v_polygons jsonb;
begin
  if p_object -> 'crs' <> 'null' then
    perform imaging.require_wgs84(coalesce(
      p_object #>> '{crs,properties,name}', p_object #>> '{crs,properties,code}', p_object ->> 'crs'), p_field);
  end if;

  if p_depth > 4 then
    perform imaging.refuse(p_field, 'nests collections more than four deep');
  elsif jsonb_typeof(v_members) = 'array' then
    return (
      select st_collectionextract(st_collect(imaging.geojson_polygons(member, p_field, p_depth + 1)), 3)
      from jsonb_array_elements(v_members) member
      where member <> 'null');
  elsif v_type is null or v_type not in ('polygon', 'multipolygon') then
    perform imaging.refuse(p_field, format('is not a polygon: its GeoJSON type is %L', left(p_object ->> 'type', 40)));
  end if;

  v_polygons := case v_type
    when 'polygon' then jsonb_build_array(p_object -> 'coordinates') else p_object -> 'coordinates'
  end;
  -- PostGIS would read a null or a word as 0, and drop an empty ring. A strict path is null where the nesting is wrong.
  if v_polygons @? 'strict $[*][*] ? (@.size() == 0)' is not false
    or v_polygons @? 'strict $[*][*][*] ? (@.size() < 2 || (@[0].type() == "number") is unknown)' is not false
    or v_polygons @? 'strict $[*][*][*][*] ? (@.type() != "number")' is not false
  then
    perform imaging.refuse(p_field, 'has coordinates that are not rings of [longitude, latitude] numbers');
  end if;
  return st_force2d(st_geomfromgeojson('{"type": "MultiPolygon", "coordinates": ' || v_polygons::text || '}'));
end $$;

create or replace function imaging.parse_polygons(p_text text, p_field text) returns geometry
language plpgsql set search_path from current as $$
declare
  v_text  constant text := btrim(p_text, e' \t\r\n\uFEFF');
  v_shape geometry;
  v_near  text;
begin
  if starts_with(v_text, '{') then
    return imaging.geojson_polygons(v_text::jsonb, p_field);
  elsif v_text !~* '^(srid=\d+;\s*)?([a-z]+[\sa-z]*(\(|empty)|0[01][0-9a-f]{8})' then
    perform imaging.refuse(p_field, format('is neither WKT nor a GeoJSON object: it starts with %L', left(v_text, 20)));
  end if;

  v_shape := regexp_replace(v_text, '^(srid=\d+;)\s+', '\1', 'i')::geometry;
  perform imaging.require_wgs84('EPSG:' || nullif(st_srid(v_shape), 0), p_field);
  if exists (select from st_dump(v_shape) d where st_geometrytype(d.geom) <> 'ST_Polygon') then
    perform imaging.refuse(p_field, format('is not a polygon: it is a %s', substr(st_geometrytype(v_shape), 4)));
  end if;
  return st_setsrid(st_force2d(st_collectionextract(v_shape, 3)), 4326);
exception when data_exception or internal_error or statement_too_complex then
  get stacked diagnostics v_near = pg_exception_hint;
  if v_near = '' or sqlstate = '54001' then
    get stacked diagnostics v_near = pg_exception_detail;
  end if;
  perform imaging.refuse(p_field, case
    when sqlerrm like '%non-closed rings%' then 'has a ring that is not closed'
    when sqlerrm like '%requires more points%' then 'has a ring with no area: it has fewer than four points'
    else concat_ws(': ', 'cannot be read', left(sqlerrm, 200), nullif(left(v_near, 200), ''))
  end);
  return null;
end $$;
comment on function imaging.parse_polygons is
  'The polygons of GeoJSON, WKT, EWKT or a geometry value, as they were written.';

create or replace function imaging.read_area(p_text text, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_most_bytes    constant integer := 16 * 1024 * 1024;
  v_most_vertices constant integer := 200000;
  v_shape geometry;
  v_box   box3d;
begin
  if p_text is null then
    perform imaging.refuse(p_field, 'is required');
  elsif octet_length(p_text) > v_most_bytes then
    perform imaging.refuse(p_field, format('has %s bytes; the limit is %s', octet_length(p_text), v_most_bytes));
  end if;

  v_shape := imaging.parse_polygons(p_text, p_field);
  v_box := box3d(v_shape);
  if st_npoints(v_shape) > v_most_vertices then
    perform imaging.refuse(p_field, format('has %s vertices; the limit is %s', st_npoints(v_shape), v_most_vertices),
      'Simplify the outline.');
  elsif greatest(-st_xmin(v_box), st_xmax(v_box)) > 360 or greatest(-st_ymin(v_box), st_ymax(v_box)) > 90
    or st_perimeter(v_shape) = 'NaN'
  then
    perform imaging.refuse(p_field,
      format('has a coordinate out of range: longitudes %s to %s (at most ±360), latitudes %s to %s (±90)',
        st_xmin(v_box), st_xmax(v_box), st_ymin(v_box), st_ymax(v_box)),
      'Give degrees on WGS 84, longitude first.');
  end if;

  if imaging.is_plain(v_shape) is not true then
    select st_collectionextract(st_union(imaging.polygon_region(d.geom, p_field, p_repair)), 3) into v_shape
    from st_dump(v_shape) d
    where not st_isempty(d.geom);
  end if;
  if v_shape is null or imaging.is_sliver(v_shape) then
    perform imaging.refuse(p_field, 'has no area');
  end if;
  return st_multi(v_shape);
exception when data_exception or internal_error then
  perform imaging.refuse(p_field, 'is too degenerate to make a valid shape of: ' || left(sqlerrm, 200));
  return null;
end $$;
comment on function imaging.read_area is
  'Text to a valid MultiPolygon within the map, or a refusal that names the cause.';

revoke all on all routines in schema imaging from public;

commit;
