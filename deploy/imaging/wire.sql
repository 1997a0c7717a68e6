-- How requests, shapes, pages and refusals are written over HTTP.
begin;
call imaging.find_postgis();

create or replace function imaging.geojson(p_shape geometry) returns json
language sql immutable
return st_asgeojson(st_forcepolygonccw(p_shape), 9, 0)::json;

create or replace function imaging.request_document(p_request imaging.request) returns jsonb
language sql stable
return jsonb_strip_nulls(jsonb_build_object(
  'id', (p_request).request_id,
  'name', (p_request).name,
  'customer', (p_request).customer,
  'reference', (p_request).reference,
  'useArchive', (p_request).use_archive,
  'status', (p_request).status,
  'beginDateTime', core.iso((p_request).begins_at),
  'endDateTime', core.iso((p_request).ends_at),
  'surveyType', (p_request).survey_type,
  'importance', (p_request).importance,
  'coverageRequiredPercent', (p_request).coverage_required_percent,
  'maxRollAngle', (p_request).max_roll_angle,
  lower((p_request).survey_type::text), jsonb_build_object(
    'resolution', (p_request).resolution,
    'minSunAngle', (p_request).min_sun_angle,
    'maxCloudCover', (p_request).max_cloud_cover,
    'polarisation', array_to_string((p_request).polarisation, '+'),
    'interferometry', case (p_request).survey_type when 'RSA' then (p_request).interferometry end),
  'areaKm2', (p_request).area_km2,
  'remainingKm2', (p_request).remaining_km2,
  'coveragePercent', (p_request).covered_percent,
  'matchCount', (p_request).match_count,
  'lastMatchedAt', core.iso((p_request).last_matched_at),
  'createdAt', core.iso((p_request).created_at),
  'expiredAt', core.iso((p_request).expired_at),
  'completedAt', core.iso((p_request).completed_at),
  'deletedAt', core.iso((p_request).deleted_at)));

create or replace function imaging.page_size(p_query jsonb) returns integer
language sql immutable
return (p_query ->> 'limit')::integer;

create or replace function imaging.next_key(p_keys text[], p_query jsonb) returns text
language sql immutable
return case when cardinality(p_keys) > imaging.page_size(p_query) then p_keys[imaging.page_size(p_query)] end;

create or replace function imaging.page(p_items json[], p_keys text[], p_query jsonb) returns json
language sql stable
return json_build_object(
  'items', coalesce(p_items[:imaging.page_size(p_query)], '{}'),
  'next', imaging.next_key(p_keys, p_query));
comment on function imaging.page is 'A page of a list, given one item more than it holds if there is a next page.';

drop function imaging.as_map;

create or replace function imaging.map_page(p_features json[], p_keys text[], p_query jsonb)
returns table (features json, next text)
language sql stable
begin atomic
  select to_json(coalesce(p_features[:imaging.page_size(p_query)], '{}')), imaging.next_key(p_keys, p_query);
end;
comment on function imaging.map_page is
  'The same for a map, in parts, so that the bridge can join pages as it streams.';

create or replace function imaging.read_bbox(p_text text) returns geometry[]
language plpgsql set search_path from current as $$
declare
  v_form constant text := 'must be west,south,east,north in degrees, with south not above north';
  v_box  double precision[];
begin
  if p_text is null then
    return null;
  end if;
  v_box := string_to_array(p_text, ',');
  if cardinality(v_box) <> 4 or v_box[2] > v_box[4]
    or greatest(abs(v_box[1]), abs(v_box[3])) > 180 or greatest(abs(v_box[2]), abs(v_box[4])) > 90
  then
    perform imaging.refuse('bbox', v_form);
  end if;
  return case
    when v_box[1] <= v_box[3] then array[st_makeenvelope(v_box[1], v_box[2], v_box[3], v_box[4], 4326)]
    else array[
      st_makeenvelope(v_box[1], v_box[2], 180, v_box[4], 4326),
      st_makeenvelope(-180, v_box[2], v_box[3], v_box[4], 4326)]
  end;
exception when data_exception then
  perform imaging.refuse('bbox', v_form);
  return null;
end $$;
comment on function imaging.read_bbox is 'An RFC 7946 bounding box as one rectangle, or two across the antimeridian.';

create or replace function imaging.refuse_in_wire_names(p_field text, p_message text, p_hint text, p_body jsonb)
returns void
language plpgsql as $$
declare
  v_group constant text := case when p_body -> 'rsa' ? 'resolution' then 'rsa' else 'optics' end;
  v_name  constant text := coalesce(jsonb_build_object(
    'area', 'geometry', 'begins_at', 'beginDateTime', 'ends_at', 'endDateTime', 'survey_type', 'surveyType',
    'coverage_required_percent', 'coverageRequiredPercent', 'max_roll_angle', 'maxRollAngle',
    'resolution', v_group || '.resolution', 'min_sun_angle', 'optics.minSunAngle',
    'max_cloud_cover', 'optics.maxCloudCover', 'polarisation', 'rsa.polarisation',
    'use_archive', 'useArchive') ->> p_field, p_field);
begin
  perform imaging.refuse(v_name, substr(p_message, length(p_field) + 2), p_hint);
end $$;
comment on function imaging.refuse_in_wire_names is 'Repeats a refusal under the name that the HTTP caller used.';

revoke all on all routines in schema imaging from public;

commit;
