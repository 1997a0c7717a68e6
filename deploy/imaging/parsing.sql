-- From WKT and GeoJSON to geometries as they were written. What they mean on the globe is decided later.
begin;
call imaging.find_postgis();

create or replace function imaging.require_lon_lat(p_crs text, p_field text) returns void
language plpgsql as $$
begin
  if p_crs !~* '(CRS:?84h?|\m4326|\m4979)$' then
    perform imaging.refuse(p_field, format('is in %s, not in WGS 84 longitude and latitude', left(p_crs, 80)),
      'Export it with the CRS EPSG:4326, or use tgu requests import.');
  end if;
end $$;

create or replace function imaging.geojson_crs(p_object jsonb) returns text
language sql immutable
return coalesce(p_object #>> '{crs,properties,name}', p_object #>> '{crs,properties,code}', p_object ->> 'crs');

create or replace function imaging.geojson_geometry(p_object jsonb, p_field text, p_depth integer) returns geometry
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
  if p_object ? 'crs' then
    perform imaging.require_lon_lat(imaging.geojson_crs(p_object), p_field);
  end if;

  if p_depth > 4 then
    perform imaging.refuse(p_field, 'nests collections more than four deep');
  elsif v_type = 'feature' then
    return imaging.geojson_geometry(v_members -> 0, p_field, p_depth + 1);
  elsif jsonb_typeof(v_members) = 'array' then
    return (
      select st_collect(imaging.geojson_geometry(member, p_field, p_depth + 1))
      from jsonb_array_elements(v_members) member);
  elsif p_object = 'null' or p_object -> 'coordinates' in ('[]', '[[]]', '[[[]]]') then
    return null;
  elsif v_type in ('point', 'multipoint', 'linestring', 'multilinestring') then
    return st_force2d(st_geomfromgeojson(p_object - 'crs'));
  elsif v_type is null or v_type not in ('polygon', 'multipolygon') then
    perform imaging.refuse(p_field, format('is not a polygon: its GeoJSON type is %L', left(p_object ->> 'type', 40)));
  end if;

  v_polygons := case v_type
    when 'polygon' then jsonb_build_array(p_object -> 'coordinates') else p_object -> 'coordinates'
  end;
  -- PostGIS would read a null or a word as 0, and take a hole for a missing shell.
  -- A strict path is null where the nesting is wrong.
  if v_polygons @? 'strict $[*] ? (@.size() > 1 && @[0].size() == 0)' is not false
    or v_polygons @? 'strict $[*][*][*][0, 1] ? (@.type() != "number")' is not false
  then
    perform imaging.refuse(p_field, 'has coordinates that are not rings of [longitude, latitude] numbers');
  end if;
  return st_force2d(st_geomfromgeojson('{"type": "MultiPolygon", "coordinates": ' || v_polygons::text || '}'));
end $$;

create or replace function imaging.lenient_json(p_text text) returns jsonb
language plpgsql as $$
begin
  return p_text::jsonb;
exception when invalid_text_representation or untranslatable_character then
  p_text := regexp_replace(p_text, '(\\["\\/bfnrt]|\\u(?!0000|[dD][89a-fA-F])[0-9a-fA-F]{4})|\\', '\1', 'g');
  p_text := regexp_replace(p_text, '-?\m(NaN|Infinity)(?=\s*[],}])', 'null', 'g');
  return regexp_replace(p_text, '[\u0001-\u001f]', ' ', 'g')::jsonb;
end $$;
comment on function imaging.lenient_json is
  'JSON in spite of what exporters leave in properties: NUL, half a surrogate, a bare backslash, a line break, NaN.';

create or replace function imaging.require_small_gap(p_from geometry, p_to geometry, p_field text) returns void
language plpgsql set search_path from current as $$
begin
  if st_distance(p_from, p_to) > 1e-6 then
    perform imaging.refuse(p_field, 'has a ring that is not closed', 'End each ring with its first point.');
  end if;
end $$;
comment on function imaging.require_small_gap is 'A request''s ring may miss its start by a rounding error only.';

create or replace function imaging.wkt_geometry(p_text text, p_field text, p_repair boolean) returns geometry
language plpgsql set search_path from current as $$
declare
  v_shape geometry;
begin
  return p_text::geometry;
exception when internal_error then
  if sqlerrm not like '%non-closed rings%' and sqlerrm not like '%requires more points%' then
    raise;
  end if;
  -- PostGIS parses closed rings only, so each list of points gets its first point once more.
  v_shape := regexp_replace(p_text, '\(([^(),]+)(,[^()]+)\)', '(\1\2,\1)', 'g')::geometry;
  if not p_repair then
    perform imaging.require_small_gap(st_pointn(ring, -2), st_startpoint(ring), p_field)
    from st_dump(st_collectionextract(v_shape, 3)) polygon, st_dumprings(polygon.geom) r, st_exteriorring(r.geom) ring;
  end if;
  return v_shape;
end $$;

create or replace function imaging.feature_label(p_feature jsonb, p_number bigint) returns text
language sql immutable
return 'feature ' || p_number || coalesce(' (' || to_jsonb(left(coalesce(
  p_feature #>> '{properties,name}', p_feature #>> '{properties,Name}', p_feature #>> '{properties,NAME}',
  p_feature ->> 'id'), 60))::text || ')', '');

create or replace function imaging.parse_features(
  p_text text, p_field text, p_repair boolean, out shapes geometry[], out labels text[])
language plpgsql set search_path from current as $$
declare
  v_text    text := btrim(p_text, e' \t\r\n\uFEFF');
  v_json    jsonb;
  v_feature jsonb;
  v_shape   geometry;
  v_label   text;
  v_hint    text;
  v_detail  text;
begin
  if not starts_with(v_text, '{') then
    -- OData catalogues write geography'SRID=4326;POLYGON(…)'.
    if right(v_text, 1) = '''' then
      v_text := regexp_replace(left(v_text, -1), '^(geography|geometry)?''', '', 'i');
    end if;
    if left(v_text, 200) !~* '^(srid=\d+;\s*)?([a-z]+[\sa-z]*(\(|empty)|0[01][0-9a-f]{8})' then
      perform imaging.refuse(p_field,
        format('is neither WKT nor a GeoJSON object: it starts with %L', left(v_text, 20)));
    elsif lower(left(v_text, 5)) = 'srid=' then
      v_text := regexp_replace(v_text, ';\s+', ';');
    end if;
    v_shape := imaging.wkt_geometry(v_text, p_field, p_repair);
    if st_srid(v_shape) <> 0 then
      perform imaging.require_lon_lat('EPSG:' || st_srid(v_shape), p_field);
    end if;
    if st_hasarc(v_shape) then
      perform imaging.refuse(p_field, 'is not a polygon: it has circular arcs', 'Use tgu requests import.');
    end if;
    shapes := array[st_setsrid(st_force2d(st_forcesfs(v_shape)), 4326)];
    return;
  end if;

  v_json := imaging.lenient_json(v_text);
  if lower(v_json ->> 'type') = 'featurecollection' and jsonb_typeof(v_json -> 'features') = 'array' then
    perform imaging.require_lon_lat(imaging.geojson_crs(v_json), p_field);
    for v_feature, v_label in
      select f.value, imaging.feature_label(f.value, f.ordinality)
      from jsonb_array_elements(v_json -> 'features') with ordinality f
    loop
      shapes := array_append(shapes, imaging.geojson_geometry(v_feature, p_field, 1));
      labels := array_append(labels, v_label);
    end loop;
  else
    shapes := array[imaging.geojson_geometry(v_json, p_field, 0)];
  end if;
exception
  when sqlstate 'TG422' then
    get stacked diagnostics v_hint = pg_exception_hint;
    perform core.refuse('TG422', concat_ws(', in ', sqlerrm, v_label), v_hint, p_field);
  when data_exception or internal_error or statement_too_complex then
    get stacked diagnostics v_hint = pg_exception_hint, v_detail = pg_exception_detail;
    perform imaging.refuse(p_field, concat_ws(', in ', case
      when sqlerrm like '%non-closed rings%' then 'has a ring that is not closed'
      when sqlerrm like '%requires more points%' then 'has a ring with no area: it has fewer than four points'
      else concat_ws(': ', 'cannot be read', left(sqlerrm, 200),
        nullif(left(case when v_hint = '' or sqlstate = '54001' then v_detail else v_hint end, 200), ''))
    end, v_label));
end $$;
comment on function imaging.parse_features is
  'The geometry of GeoJSON, WKT, EWKT or a geometry value. A FeatureCollection gives one a feature, with its label.';

revoke all on all routines in schema imaging from public;

commit;
