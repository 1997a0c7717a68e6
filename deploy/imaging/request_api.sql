-- One function for each route under /v1/requests.
begin;
call imaging.find_postgis();

create or replace function imaging.api_request(p_id uuid) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  perform imaging.require_request(p_id);
  return (
    select imaging.request_document(r) || jsonb_build_object(
      'uncheckedLimits', p.unchecked_limits, 'refusals', p.refusals, 'awaitingPercent', p.awaiting_percent,
      'geometry', imaging.geojson(asked.area), 'remainingGeometry', imaging.geojson(remaining.area))
    from imaging.request r
    join imaging.progress p using (request_id)
    join imaging.request_area asked using (request_id)
    join imaging.remaining_area remaining using (request_id)
    where r.request_id = p_id);
end $$;
comment on function imaging.api_request is 'GET /v1/requests/{id}';

create or replace function imaging.limits_in(p_body jsonb, p_type imaging.survey_type) returns jsonb
language plpgsql as $$
declare
  v_foreign constant text := case p_type when 'RSA' then 'optics' else 'rsa' end;
begin
  if jsonb_strip_nulls(p_body) -> v_foreign not in ('{}', '{"interferometry": false}') then
    perform imaging.refuse(v_foreign, format('does not apply to an %s request', p_type));
  end if;
  return p_body -> lower(p_type::text);
end $$;
comment on function imaging.limits_in is 'The group of limits in a body that belongs to this survey type.';

create or replace function imaging.api_create_request(p_body jsonb) returns json
language plpgsql security definer set search_path from current as $$
declare
  v_type   constant imaging.survey_type := imaging.read_survey_type(p_body ->> 'surveyType');
  v_limits constant jsonb := imaging.limits_in(p_body, v_type);
  v_id     uuid;
  v_field  text;
  v_hint   text;
begin
  v_id := imaging.create_request(
    p_body ->> 'geometry', (p_body ->> 'beginDateTime')::timestamptz, (p_body ->> 'endDateTime')::timestamptz,
    v_type::text,
    id => (p_body ->> 'id')::uuid,
    name => p_body ->> 'name',
    customer => p_body ->> 'customer',
    reference => p_body ->> 'reference',
    use_archive => (p_body ->> 'useArchive')::boolean,
    importance => (p_body ->> 'importance')::double precision,
    coverage_required_percent => (p_body ->> 'coverageRequiredPercent')::double precision,
    max_roll_angle => (p_body ->> 'maxRollAngle')::double precision,
    resolution => (v_limits ->> 'resolution')::double precision,
    min_sun_angle => (v_limits ->> 'minSunAngle')::double precision,
    max_cloud_cover => (v_limits ->> 'maxCloudCover')::double precision,
    polarisation => v_limits ->> 'polarisation',
    polarization => v_limits ->> 'polarization',
    interferometry => (v_limits ->> 'interferometry')::boolean);
  return imaging.api_request(v_id);
exception when sqlstate 'TG422' then
  get stacked diagnostics v_field = column_name, v_hint = pg_exception_hint;
  perform imaging.refuse_in_wire_names(v_field, sqlerrm, v_hint, p_body);
  return null;
end $$;
comment on function imaging.api_create_request is 'POST /v1/requests';

create or replace function imaging.api_change_request(p_id uuid, p_body jsonb) returns json
language plpgsql security definer set search_path from current as $$
declare
  v_limits jsonb;
  v_field  text;
  v_hint   text;
begin
  if p_body = '{}' then
    perform imaging.refuse('body', 'must name something to change');
  end if;
  foreach v_field in array array['coverageRequiredPercent', 'importance', 'endDateTime', 'useArchive'] loop
    if p_body -> v_field = 'null' then
      perform imaging.refuse(v_field, 'cannot be removed', 'Give a value, or leave it out.');
    end if;
  end loop;
  v_limits := imaging.limits_in(p_body, (imaging.lock_request(p_id)).survey_type);
  if v_limits = 'null' then
    perform imaging.refuse('body', 'cannot remove a whole group of limits: give a null for each one');
  end if;
  perform imaging.change_request(
    p_id, (p_body ->> 'endDateTime')::timestamptz, (p_body ->> 'importance')::double precision,
    name => p_body ->> 'name',
    customer => p_body ->> 'customer',
    reference => p_body ->> 'reference',
    use_archive => (p_body ->> 'useArchive')::boolean,
    coverage_required_percent => (p_body ->> 'coverageRequiredPercent')::double precision,
    max_roll_angle => (p_body ->> 'maxRollAngle')::double precision,
    resolution => (v_limits ->> 'resolution')::double precision,
    min_sun_angle => (v_limits ->> 'minSunAngle')::double precision,
    max_cloud_cover => (v_limits ->> 'maxCloudCover')::double precision,
    polarisation => v_limits ->> 'polarisation',
    polarization => v_limits ->> 'polarization',
    interferometry => case when v_limits -> 'interferometry' = 'null' then false
                           else (v_limits ->> 'interferometry')::boolean end,
    remove => array(
      select f.name
      from (values
        ('name', p_body -> 'name'), ('customer', p_body -> 'customer'), ('reference', p_body -> 'reference'),
        ('max_roll_angle', p_body -> 'maxRollAngle'), ('resolution', v_limits -> 'resolution'),
        ('min_sun_angle', v_limits -> 'minSunAngle'), ('max_cloud_cover', v_limits -> 'maxCloudCover'),
        ('polarisation', v_limits -> 'polarisation'), ('polarisation', v_limits -> 'polarization')) f (name, value)
      where f.value = 'null'));
  return imaging.api_request(p_id);
exception when sqlstate 'TG422' then
  get stacked diagnostics v_field = column_name, v_hint = pg_exception_hint;
  perform imaging.refuse_in_wire_names(v_field, sqlerrm, v_hint, p_body);
  return null;
end $$;
comment on function imaging.api_change_request is 'PATCH /v1/requests/{id}. A null removes a limit or a label.';

-- Planned afresh for each call, so that the filters that are not given fall away and the others pick their index.
create or replace function imaging.find_requests(p_query jsonb) returns setof imaging.request
language plpgsql stable set search_path from current set plan_cache_mode = force_custom_plan as $$
declare
  v_status constant imaging.request_status[] := array(
    select s::imaging.request_status from jsonb_array_elements_text(p_query -> 'status') s);
  v_type   constant imaging.survey_type := case
    when p_query ? 'surveyType' then imaging.read_survey_type(p_query ->> 'surveyType') end;
  v_name   constant text := lower(p_query ->> 'name');
  v_from   constant timestamptz := (p_query ->> 'from')::timestamptz;
  v_to     constant timestamptz := (p_query ->> 'to')::timestamptz;
  v_after  constant uuid := (p_query ->> 'after')::uuid;
  v_boxes  constant geometry[] := imaging.read_bbox(p_query ->> 'bbox');
  v_before constant timestamptz := (select r.created_at from imaging.request r where r.request_id = v_after);
begin
  if v_after is not null and v_before is null then
    perform imaging.refuse('after', 'is not the "next" of an earlier page');
  end if;
  return query
  select r.*
  from imaging.request r
  left join imaging.request_area a using (request_id)
  where case cardinality(v_status) when 0 then r.status <> 'DELETED' else r.status = any (v_status) end
    and (v_type is null or r.survey_type = v_type)
    and (v_name is null or strpos(lower(r.name), v_name) > 0)
    and (p_query ->> 'customer' is null or r.customer = p_query ->> 'customer')
    and (p_query ->> 'reference' is null or r.reference = p_query ->> 'reference')
    and (v_from is null or r.ends_at >= v_from)
    and (v_to is null or r.begins_at <= v_to)
    and (v_boxes is null or st_intersects(v_boxes[1], a.area) or st_intersects(v_boxes[2], a.area))
    and (v_after is null or (r.created_at, r.request_id) < (v_before, v_after))
  order by r.created_at desc, r.request_id desc
  limit imaging.page_size(p_query) + 1;
end $$;
comment on function imaging.find_requests is 'A page of requests, newest first. Deleted ones come only when asked for.';

create or replace function imaging.api_requests(p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  return (
    select imaging.page(array_agg(imaging.request_document(r)::json), array_agg(r.request_id::text), p_query)
    from imaging.find_requests(p_query) r);
end $$;
comment on function imaging.api_requests is 'GET /v1/requests';

drop function imaging.api_request_map;
create or replace function imaging.api_request_map(p_query jsonb) returns table (features json, next text)
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  return query
  select page.*
  from (
    select array_agg(json_build_object(
             'type', 'Feature', 'id', r.request_id, 'properties', imaging.request_document(r), 'geometry',
             (select imaging.geojson(a.area) from imaging.request_area a where a.request_id = r.request_id))),
           array_agg(r.request_id::text)
    from imaging.find_requests(p_query) r) found (features, keys),
    imaging.map_page(found.features, found.keys, p_query) page;
end $$;
comment on function imaging.api_request_map is 'GET /v1/requests/map';

create or replace function imaging.api_matches(p_id uuid, p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_after constant bigint := coalesce((p_query ->> 'after')::bigint, 0);
begin
  perform imaging.require_request(p_id);
  return (
    select imaging.page(array_agg(json_build_object(
      'routeId', m.route_id, 'spacecraftId', m.spacecraft_id,
      'beginDateTime', core.iso(m.begins_at), 'endDateTime', core.iso(m.ends_at), 'matchedAt', core.iso(m.matched_at),
      'outcome', m.outcome, 'refusedFor', m.refused_for, 'failedLimits', m.failed_limits,
      'uncheckedLimits', m.unchecked, 'awaitedLimits', m.awaited, 'revision', m.revision,
      'originalKm2', m.original_km2, 'appliedKm2', m.applied_km2, 'gainedPercent', m.gained_percent)),
      array_agg(m.match_no::text), p_query)
    from (
      select * from imaging.matches m where m.request_id = p_id and m.match_no > v_after
      order by m.match_no limit imaging.page_size(p_query) + 1) m);
end $$;
comment on function imaging.api_matches is 'GET /v1/requests/{id}/matches';

create or replace function imaging.api_history(p_id uuid, p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_after constant bigint := coalesce((p_query ->> 'after')::bigint, 0);
begin
  perform imaging.require_request(p_id);
  return (
    select imaging.page(array_agg(json_build_object(
      'changedAt', core.iso(h.changed_at), 'fromStatus', h.from_status, 'status', h.to_status,
      'coveragePercent', h.covered_percent, 'cause', h.cause, 'eventId', h.event_id, 'sequence', h.sequence)),
      array_agg(h.change_no::text), p_query)
    from (
      select * from imaging.history h where h.request_id = p_id and h.change_no > v_after
      order by h.change_no limit imaging.page_size(p_query) + 1) h);
end $$;
comment on function imaging.api_history is 'GET /v1/requests/{id}/history';

revoke all on all routines in schema imaging from public;
grant execute on function
  imaging.api_request, imaging.api_requests, imaging.api_request_map, imaging.api_matches, imaging.api_history,
  imaging.api_create_request, imaging.api_change_request, imaging.delete_request
to tgu_bridge;

commit;
