-- Checking a route against the limits of a request.
begin;
call imaging.find_postgis();

-- The Astronomical Almanac's short formula, good to about 0.01° from 1950 to 2050.
create or replace function imaging.sun_elevation(p_time timestamptz, p_place geometry) returns double precision
language plpgsql immutable strict parallel safe set search_path from current as $$
declare
  v_days      constant double precision := date_part('epoch', p_time - '2000-01-01 12:00Z') / 86400;
  v_anomaly   constant double precision := 357.529 + 0.98560028 * v_days;
  v_longitude constant double precision :=
    280.459 + 0.98564736 * v_days + 1.915 * sind(v_anomaly) + 0.020 * sind(2 * v_anomaly);
  v_tilt      constant double precision := 23.439 - 0.00000036 * v_days;
  v_sidereal  constant double precision := 280.46061837 + 360.98564736629 * v_days + st_x(p_place);
begin
  return asind(least(1, greatest(-1,
    cosd(st_y(p_place)) * (cosd(v_sidereal) * cosd(v_longitude) + sind(v_sidereal) * cosd(v_tilt) * sind(v_longitude))
    + sind(st_y(p_place)) * sind(v_tilt) * sind(v_longitude))));
end $$;
comment on function imaging.sun_elevation is 'Degrees above the horizon at a point, without refraction.';

create or replace function imaging.calculated_sun(
  p_request_id uuid, p_footprint geometry, p_begins_at timestamptz, p_ends_at timestamptz) returns double precision
language plpgsql stable parallel safe set search_path from current as $$
declare
  v_times constant timestamptz[] := array[p_begins_at, p_begins_at + (p_ends_at - p_begins_at) / 2, p_ends_at];
  v_parts geometry[] := array(
    select t.shape from imaging.area_tile t where t.request_id = p_request_id and t.shape && p_footprint);
begin
  -- Tiles are far cheaper to cut than a detailed area, but a released request has none.
  if cardinality(v_parts) = 0 then
    v_parts := array(select d.geom from imaging.request_area a, st_dump(a.area) d where a.request_id = p_request_id);
  end if;
  return (
    select round(100 * min(imaging.sun_elevation(t.imaged_at, corner.geom))) / 100
    from (
      select (st_dumppoints(st_segmentize(st_convexhull(st_intersection(part.shape, p_footprint)), 10))).geom
      from unnest(v_parts) part (shape)) corner,
      unnest(v_times) t (imaged_at));
end $$;
comment on function imaging.calculated_sun is
  'The lowest sun on the ground that a footprint shares with a request. A passport does not say when each part was '
  'imaged, so it is also the lowest of the route''s beginning, middle and end.';

create or replace function imaging.sun_angle(p_request imaging.request, p_route imaging.route) returns double precision
language sql stable
return coalesce((p_route).sun_angle,
  imaging.calculated_sun((p_request).request_id, (p_route).footprint, (p_route).begins_at, (p_route).ends_at));
comment on function imaging.sun_angle is 'The sun''s elevation as the passport gives it, or else as calculated.';

create or replace function imaging.failed_limits(p_request imaging.request, p_route imaging.route) returns text[]
language sql stable
return case when (p_request).survey_type <> (p_route).survey_type then array['survey_type'] else array_remove(array[
  case when greatest((p_route).resolution_range, (p_route).resolution_azimuth) > (p_request).resolution
    then 'resolution' end,
  case when abs((p_route).roll_angle) > (p_request).max_roll_angle then 'roll_angle' end,
  case when (p_request).min_sun_angle is not null
    and imaging.sun_angle(p_request, p_route) < (p_request).min_sun_angle then 'sun_angle' end,
  case when (p_route).cloud_cover > (p_request).max_cloud_cover then 'cloud_cover' end,
  case when not (p_route).polarisation @> (p_request).polarisation then 'polarisation' end,
  case when (p_request).interferometry and not (p_route).interferometry then 'interferometry' end], null) end;
comment on function imaging.failed_limits is 'The limits that a request states and a route fails.';

create or replace function imaging.unchecked_limits(p_request imaging.request, p_route imaging.route) returns text[]
language sql immutable
return case when (p_request).survey_type <> (p_route).survey_type then '{}' else array_remove(array[
  case when (p_request).resolution is not null
    and num_nonnulls(nullif((p_route).resolution_range, 0), nullif((p_route).resolution_azimuth, 0))
      < case (p_route).survey_type when 'RSA' then 2 else 1 end then 'resolution' end,
  case when (p_request).max_roll_angle is not null and (p_route).roll_angle is null then 'roll_angle' end,
  case when (p_request).max_cloud_cover is not null and (p_route).cloud_cover is null then 'cloud_cover' end,
  case when (p_request).polarisation is not null and (p_route).polarisation is null then 'polarisation' end,
  case when (p_request).interferometry and (p_route).interferometry is null then 'interferometry' end], null) end;
comment on function imaging.unchecked_limits is
  'The limits that a request states and a route has no value for. A resolution of 0 is none, and a radar needs both.';

create or replace function imaging.not_assumed(p_unchecked text[], p_assumed text[]) returns text[]
language sql immutable
return array(select name from unnest(p_unchecked) name where name <> all (p_assumed));

create or replace function imaging.is_fit(p_failed text[], p_unchecked text[], p_assumed text[]) returns boolean
language sql immutable
return p_failed = '{}' and p_unchecked <@ p_assumed;
comment on function imaging.is_fit is 'A route earns only if each limit is met, or assumed to be.';

create or replace function imaging.awaited_limits(p_failed text[], p_unchecked text[], p_assumed text[]) returns text[]
language sql immutable
return case
  when p_failed <> '{}' or p_unchecked <@ p_assumed then '{}'
  else imaging.not_assumed(p_unchecked, p_assumed)
end;
comment on function imaging.awaited_limits is
  'The limits whose missing values are all that keeps a route from earning.';

-- Runs as its owner, so that a reader of imaging.matches needs no right to the functions that it calls.
create or replace function imaging.explain_refusal(p_request imaging.request, p_route imaging.route, p_failed text[])
returns jsonb
language sql stable security definer set search_path from current
return (
  select jsonb_object_agg(c.name, jsonb_build_object('value', c.value, 'limit', c.allowed))
  from (values
    ('survey_type', to_jsonb((p_route).survey_type), to_jsonb((p_request).survey_type)),
    ('resolution', to_jsonb(greatest((p_route).resolution_range, (p_route).resolution_azimuth)),
      to_jsonb((p_request).resolution)),
    ('roll_angle', to_jsonb((p_route).roll_angle), to_jsonb((p_request).max_roll_angle)),
    ('sun_angle', case when 'sun_angle' = any (p_failed) then to_jsonb(imaging.sun_angle(p_request, p_route)) end,
      to_jsonb((p_request).min_sun_angle)),
    ('cloud_cover', to_jsonb((p_route).cloud_cover), to_jsonb((p_request).max_cloud_cover)),
    ('polarisation', to_jsonb(array_to_string((p_route).polarisation, '+')),
      to_jsonb(array_to_string((p_request).polarisation, '+'))),
    ('interferometry', to_jsonb((p_route).interferometry), to_jsonb((p_request).interferometry)),
    ('window', to_jsonb(core.iso((p_route).begins_at) || '/' || core.iso((p_route).ends_at)),
      to_jsonb(core.iso((p_request).begins_at) || '/' || core.iso((p_request).ends_at)))
  ) c (name, value, allowed)
  where c.name = any (p_failed));
comment on function imaging.explain_refusal is 'For each failed limit, the route''s value beside the limit.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.sun_elevation, imaging.explain_refusal to tgu_reader;

commit;
