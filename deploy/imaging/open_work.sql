-- What is left to image within a corridor, for whoever plans a survey.
begin;
call imaging.find_postgis();

create or replace function imaging.remaining_within(
  p_corridor geometry, p_from timestamptz, p_to timestamptz, p_type imaging.survey_type)
returns table (request_id uuid, shape geometry)
language plpgsql stable rows 20 set search_path from current as $$
begin
  if imaging.read_time('from', p_from) > imaging.read_time('to', p_to) then
    perform imaging.refuse('to', 'must not be before from');
  end if;

  return query
  with part as materialized (
    select p.request_id, imaging.overlap(p_corridor, p.shape) as shape
    from imaging.tiles_met(p_corridor) met
    join imaging.remaining_piece p on p.request_id = met.request_id and p.tile_no = any (met.tile_nos)
    where st_intersects(p_corridor, p.shape) and (
      select r.status <= 'ACTIVE' and r.begins_at <= p_to and r.ends_at >= p_from
        and r.survey_type = coalesce(p_type, r.survey_type)
      from imaging.request r where r.request_id = met.request_id))
  select part.request_id, st_multi(st_union(part.shape))
  from part
  where not st_isempty(part.shape)
  group by part.request_id;
end $$;
comment on function imaging.remaining_within is 'What remains within a corridor of each open request that is wanted.';

-- In SQL, because PL/pgSQL lets no argument share its name with a column of the result.
create or replace function imaging.open_work(
  corridor text, "from" timestamptz, "to" timestamptz, survey_type text default null, edges text default null)
returns table (
  request_id uuid, name text, survey_type imaging.survey_type, begins_at timestamptz, ends_at timestamptz,
  importance double precision, max_roll_angle double precision, resolution double precision,
  min_sun_angle double precision, max_cloud_cover double precision, polarisation text[], interferometry boolean,
  coverage_required_percent double precision, covered_percent double precision, remaining_km2 double precision,
  corridor_km2 double precision, remaining_area geometry)
language sql stable security definer set search_path from current set jit = off set enable_seqscan = off
begin atomic
  select r.request_id, r.name, r.survey_type, r.begins_at, r.ends_at, r.importance, r.max_roll_angle, r.resolution,
         r.min_sun_angle, r.max_cloud_cover, r.polarisation, r.interferometry, r.coverage_required_percent,
         r.covered_percent, r.remaining_km2, imaging.area_km2(w.shape), w.shape
  from imaging.remaining_within(
    imaging.read_footprint(open_work.corridor, 'corridor', open_work.edges), open_work."from", open_work."to",
    case when open_work.survey_type is not null then imaging.read_survey_type(open_work.survey_type) end) w
  join imaging.request r using (request_id)
  order by r.importance desc, r.ends_at, r.request_id;
end;
comment on function imaging.open_work is
  'The open requests with ground left in a corridor between two times, most important first. The corridor is read as a '
  'footprint is; remaining_area and corridor_km2 are the part of what remains that lies within it.';

create or replace function imaging.api_open_work(p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  return (
    select json_build_object('type', 'FeatureCollection', 'features', coalesce(json_agg(json_build_object(
      'type', 'Feature', 'id', w.request_id, 'geometry', imaging.geojson(w.remaining_area),
      'properties', (select imaging.request_document(r) from imaging.request r where r.request_id = w.request_id)
        || jsonb_build_object('corridorKm2', w.corridor_km2))), '[]'))
    from imaging.open_work(
      p_query ->> 'corridor', (p_query ->> 'from')::timestamptz, (p_query ->> 'to')::timestamptz,
      p_query ->> 'surveyType', p_query ->> 'edges') w);
end $$;
comment on function imaging.api_open_work is 'GET and POST /v1/open-work';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.open_work to tgu_reader;
grant execute on function imaging.api_open_work to tgu_bridge;

commit;
