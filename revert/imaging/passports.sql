-- The two doors for route passports: one at a time from psql, and in batches from Kafka.
begin;
call imaging.find_postgis();

drop function imaging.apply_route, imaging.checked_values, imaging.with_stac_values, imaging.stac_properties,
  imaging.refuse_mistyped_time;

comment on type imaging.passport is 'A route as it was sent, before any check.';

create or replace function imaging.read_passport(p_passport imaging.passport) returns imaging.route
language plpgsql set search_path from current as $$
declare
  v_route imaging.route;
begin
  v_route.route_id := imaging.short_text('route_id', p_passport.route_id, 255);
  v_route.begins_at := imaging.read_time('begins_at', p_passport.begins_at);
  v_route.ends_at := imaging.read_time('ends_at', p_passport.ends_at);
  if v_route.route_id is null then
    perform imaging.refuse('route_id', 'is required');
  elsif v_route.ends_at < v_route.begins_at then
    perform imaging.refuse('ends_at', format('must not be before the route begins (%s), as %s is',
      core.iso(v_route.begins_at), core.iso(v_route.ends_at)));
  end if;

  v_route.spacecraft_id := imaging.short_text('spacecraft_id', p_passport.spacecraft_id, 255);
  v_route.polarisation := imaging.read_polarisation(p_passport.polarisation);
  v_route.survey_type := imaging.read_survey_type(coalesce(
    nullif(p_passport.survey_type, ''), case when v_route.polarisation is null then 'OPTICS' else 'RSA' end));
  v_route.interferometry := p_passport.interferometry;
  v_route.resolution_range := imaging.in_range('resolution_range', p_passport.resolution_range, 0, 100000);
  v_route.resolution_azimuth := imaging.in_range('resolution_azimuth', p_passport.resolution_azimuth, 0, 100000);
  v_route.roll_angle := imaging.in_range('roll_angle', p_passport.roll_angle, -90, 90);
  v_route.sun_angle := imaging.in_range('sun_angle', p_passport.sun_angle, -90, 90);
  v_route.cloud_cover := imaging.in_range('cloud_cover', p_passport.cloud_cover, 0, 100);
  v_route.footprint := imaging.read_area(p_passport.footprint, 'footprint', p_repair => true);
  v_route.received_at := core.now();
  return v_route;
end $$;

create or replace function imaging.apply_route(
  route_id text, footprint text, begins_at timestamptz, ends_at timestamptz, survey_type text default null,
  spacecraft_id text default null, polarisation text default null, interferometry boolean default null,
  resolution_range double precision default null, resolution_azimuth double precision default null,
  roll_angle double precision default null, sun_angle double precision default null,
  cloud_cover double precision default null) returns imaging.route_outcome
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_route constant imaging.route := imaging.read_passport(row(
    route_id, footprint, begins_at, ends_at, survey_type, spacecraft_id, polarisation, interferometry,
    resolution_range, resolution_azimuth, roll_angle, sun_angle, cloud_cover));
begin
  perform core.record_action('apply_route', v_route.route_id);
  return (imaging.match_routes(array[v_route]))[1];
end $$;
comment on function imaging.apply_route is 'Credits one route, given as WKT or GeoJSON, to the requests that it meets.';

create or replace function imaging.try_routes(p_items integer[], p_routes imaging.route[])
returns table (item integer, error_class text, cause text)
language plpgsql set search_path from current as $$
declare
  v_outcomes imaging.route_outcome[];
  v_half     constant integer := cardinality(p_items) / 2;
begin
  v_outcomes := imaging.match_routes(p_routes);
  return query
  select p_items[place], 'CONFLICT',
         format('route %s was received before with other content', p_routes[place].route_id)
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
