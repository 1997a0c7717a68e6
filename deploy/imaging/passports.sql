-- Entry points for route passports: one at a time from psql, and in batches from Kafka.
begin;
call imaging.find_postgis();

comment on type imaging.passport is 'A route as it was sent, before any check.';

create or replace function imaging.stac_properties(p_footprint text) returns jsonb
language plpgsql as $$
declare
  v_document jsonb;
begin
  if strpos(p_footprint, '"properties"') = 0 or p_footprint !~ '"(eo:|view:|sar:|gsd")' then
    return null;
  end if;
  v_document := imaging.lenient_json(ltrim(p_footprint, e' \t\r\n\uFEFF'));
  if v_document @@ '$.features.size() == 1' then
    v_document := v_document #> '{features,0}';
  end if;
  return v_document -> 'properties';
end $$;
comment on function imaging.stac_properties is
  'The properties of a STAC Item that was sent as a footprint, alone or as the only one of a collection; else null.';

create or replace function imaging.with_stac_values(p_route imaging.route, p_item jsonb) returns imaging.route
language plpgsql as $$
declare
  v_numbers constant jsonb := (
    select jsonb_object_agg(p.key, p.value) from jsonb_each(p_item) p where jsonb_typeof(p.value) = 'number');
begin
  p_route.cloud_cover := coalesce(p_route.cloud_cover, (v_numbers -> 'eo:cloud_cover')::double precision);
  p_route.sun_angle := coalesce(p_route.sun_angle, (v_numbers -> 'view:sun_elevation')::double precision);
  p_route.roll_angle := coalesce(p_route.roll_angle, (v_numbers -> 'view:off_nadir')::double precision);
  p_route.polarisation := coalesce(p_route.polarisation, imaging.read_polarisation(p_item ->> 'sar:polarizations'));
  p_route.resolution_range := coalesce(
    p_route.resolution_range, (v_numbers -> 'sar:resolution_range')::double precision);
  p_route.resolution_azimuth := coalesce(
    p_route.resolution_azimuth, (v_numbers -> 'sar:resolution_azimuth')::double precision);

  if exists (select from jsonb_object_keys(p_item) key where starts_with(key, 'sar:')) then
    p_route.survey_type := coalesce(p_route.survey_type, 'RSA');
  elsif p_route.resolution_azimuth is null then
    -- A radar's gsd is the spacing of its pixels, which is finer than its resolution.
    p_route.resolution_range := coalesce(p_route.resolution_range, (v_numbers -> 'gsd')::double precision);
  end if;
  return p_route;
end $$;
comment on function imaging.with_stac_values is 'Fills in what a passport leaves out from a STAC Item''s properties.';

create or replace function imaging.checked_values(p_route imaging.route) returns imaging.route
language plpgsql as $$
begin
  p_route.resolution_range := imaging.in_range('resolution_range', p_route.resolution_range, 0, 100000);
  p_route.resolution_azimuth := imaging.in_range('resolution_azimuth', p_route.resolution_azimuth, 0, 100000);
  p_route.roll_angle := imaging.in_range('roll_angle', p_route.roll_angle, -90, 90);
  p_route.sun_angle := imaging.in_range('sun_angle', p_route.sun_angle, -90, 90);
  -- Catalogues write -1 for a cloud cover that is not known.
  p_route.cloud_cover := imaging.in_range('cloud_cover', nullif(p_route.cloud_cover, -1), 0, 100);
  return p_route;
end $$;

create or replace function imaging.refuse_mistyped_time(p_route imaging.route) returns void
language plpgsql as $$
declare
  v_field constant text := imaging.mistyped_time(p_route, core.now());
begin
  -- Release 0.1.0 stored such routes, and their redelivery is harmless.
  if not exists (select from imaging.route r where r.route_id = p_route.route_id and r.revision >= p_route.revision)
  then
    perform imaging.refuse(v_field, case v_field
      when 'ends_at' then format('is more than an hour in the future: %s', core.iso(p_route.ends_at))
      else format('is more than a day before the route ends: %s', core.iso(p_route.begins_at))
    end, 'Check the year and the time zone.');
  end if;
end $$;

create or replace function imaging.read_passport(p_passport imaging.passport) returns imaging.route
language plpgsql set search_path from current as $$
declare
  v_route imaging.route;
  v_item  jsonb;
begin
  v_route.route_id := imaging.short_text('route_id', p_passport.route_id, 255);
  v_route.revision := imaging.in_range('revision', coalesce(p_passport.revision, 1), 0, 1000000000);
  v_route.begins_at := imaging.read_time('begins_at', p_passport.begins_at);
  v_route.ends_at := imaging.read_time('ends_at', p_passport.ends_at);
  if v_route.route_id is null then
    perform imaging.refuse('route_id', 'is required');
  elsif v_route.ends_at < v_route.begins_at then
    perform imaging.refuse('ends_at', format('must not be before the route begins (%s), as %s is',
      core.iso(v_route.begins_at), core.iso(v_route.ends_at)));
  elsif imaging.mistyped_time(v_route, core.now()) is not null then
    perform imaging.refuse_mistyped_time(v_route);
  end if;

  v_route.footprint := imaging.read_footprint(p_passport.footprint, 'footprint', p_passport.edges);
  v_route.edges := coalesce(nullif(lower(btrim(p_passport.edges)), ''), 'geodesic');
  v_route.spacecraft_id := imaging.short_text('spacecraft_id', p_passport.spacecraft_id, 255);
  if p_passport.survey_type <> '' then
    v_route.survey_type := imaging.read_survey_type(p_passport.survey_type);
  end if;
  v_route.polarisation := imaging.read_polarisation(p_passport.polarisation, p_passport.polarization);
  v_route.interferometry := p_passport.interferometry;
  v_route.resolution_range := p_passport.resolution_range;
  v_route.resolution_azimuth := p_passport.resolution_azimuth;
  v_route.roll_angle := p_passport.roll_angle;
  v_route.sun_angle := p_passport.sun_angle;
  v_route.cloud_cover := nullif(p_passport.cloud_cover, -1);

  v_item := imaging.stac_properties(p_passport.footprint);
  if jsonb_typeof(v_item) = 'object' then
    v_route := imaging.with_stac_values(v_route, v_item);
  end if;
  v_route.survey_type := coalesce(v_route.survey_type,
    case when v_route.polarisation is not null or v_route.interferometry then 'RSA' else 'OPTICS' end
      ::imaging.survey_type);
  return imaging.checked_values(v_route);
end $$;

drop function imaging.apply_route;
create or replace function imaging.apply_route(
  route_id text, footprint text, begins_at timestamptz, ends_at timestamptz, survey_type text default null,
  spacecraft_id text default null, polarisation text default null, interferometry boolean default null,
  resolution_range double precision default null, resolution_azimuth double precision default null,
  roll_angle double precision default null, sun_angle double precision default null,
  cloud_cover double precision default null, edges text default null, revision integer default 1,
  polarization text default null) returns imaging.route_outcome
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_route constant imaging.route := imaging.read_passport(row(
    route_id, footprint, begins_at, ends_at, survey_type, spacecraft_id, polarisation, interferometry,
    resolution_range, resolution_azimuth, roll_angle, sun_angle, cloud_cover, edges, revision, polarization));
begin
  perform core.record_action('apply_route', v_route.route_id);
  return (imaging.receive_routes(array[v_route]))[1];
end $$;
comment on function imaging.apply_route is
  'Credits one route, given as WKT or GeoJSON, to the requests that it meets. A higher revision replaces the route.';

create or replace function imaging.try_routes(p_items integer[], p_routes imaging.route[])
returns table (item integer, error_class text, cause text)
language plpgsql set search_path from current as $$
declare
  v_outcomes imaging.route_outcome[];
  v_half     constant integer := cardinality(p_items) / 2;
begin
  v_outcomes := imaging.receive_routes(p_routes);
  return query
  select p_items[place], 'CONFLICT',
         format('route %s was received before with other content; a correction needs a revision above %s',
           p_routes[place].route_id, p_routes[place].revision)
  from unnest(array_positions(v_outcomes, 'CONFLICT')) place;
exception when internal_error or data_exception then
  if v_half = 0 then
    return query select p_items[1], 'GEOMETRY_FAILED', sqlerrm;
  else
    return query select * from imaging.try_routes(p_items[:v_half], p_routes[:v_half]);
    return query select * from imaging.try_routes(p_items[v_half + 1:], p_routes[v_half + 1:]);
  end if;
end $$;
comment on function imaging.try_routes is
  'Matches routes together. If GEOS fails on one, halves the batch until it is alone.';

create or replace function imaging.apply_routes(p_passports jsonb)
returns table (item integer, error_class text, cause text)
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_passport jsonb;
  v_items    integer[];
  v_routes   imaging.route[];
begin
  for v_passport, item in
    select p.value, p.ordinality::integer from jsonb_array_elements(p_passports) with ordinality p
  loop
    begin
      v_routes := v_routes || imaging.read_passport(jsonb_populate_record(null::imaging.passport, v_passport));
      v_items := v_items || item;
    exception when sqlstate 'TG422' or data_exception or internal_error then
      error_class := 'INVALID';
      cause := sqlerrm;
      return next;
    end;
  end loop;

  if v_items is not null then
    return query select * from imaging.try_routes(v_items, v_routes);
  end if;
end $$;
comment on function imaging.apply_routes is
  'Applies an array of objects with the fields of imaging.passport. Returns a row for each one that cannot be applied.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.apply_route, imaging.apply_routes to tgu_operator;
grant execute on function imaging.apply_routes to tgu_bridge;

commit;
