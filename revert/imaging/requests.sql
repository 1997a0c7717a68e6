begin;
call imaging.find_postgis();

drop function imaging.create_request, imaging.change_request, imaging.as_removed, imaging.limits_of;

create or replace function imaging.checked_request(p_request imaging.request) returns imaging.request
language plpgsql as $$
declare
  v_optical constant text := case
    when p_request.min_sun_angle is not null then 'min_sun_angle'
    when p_request.max_cloud_cover is not null then 'max_cloud_cover' end;
  v_radar   constant text := case
    when p_request.polarisation is not null then 'polarisation'
    when p_request.interferometry then 'interferometry' end;
  v_foreign constant text := case p_request.survey_type when 'RSA' then v_optical else v_radar end;
begin
  if imaging.read_time('begins_at', p_request.begins_at) >= imaging.read_time('ends_at', p_request.ends_at) then
    perform imaging.refuse('ends_at', format('must be after the window begins (%s), not %s',
      core.iso(p_request.begins_at), core.iso(p_request.ends_at)));
  elsif v_foreign is not null then
    perform imaging.refuse(v_foreign, format('does not apply to an %s request', p_request.survey_type));
  end if;

  perform imaging.in_range('coverage_required_percent', p_request.coverage_required_percent, 0.001, 100),
          imaging.in_range('max_roll_angle', p_request.max_roll_angle, 0, 90),
          imaging.in_range('resolution', p_request.resolution, 0.001, 100000),
          imaging.in_range('min_sun_angle', p_request.min_sun_angle, -90, 90),
          imaging.in_range('max_cloud_cover', p_request.max_cloud_cover, 0, 100);
  p_request.importance := round(imaging.in_range('importance', p_request.importance, 0, 1000000)::numeric, 6);
  return p_request;
end $$;

create or replace function imaging.create_request(
  area text, begins_at timestamptz, ends_at timestamptz, survey_type text,
  name text default null, importance double precision default 1, coverage_required_percent double precision default 100,
  max_roll_angle double precision default null, resolution double precision default null,
  min_sun_angle double precision default null, max_cloud_cover double precision default null,
  polarisation text default null, interferometry boolean default false, id uuid default null) returns uuid
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  v_new   imaging.request;
  v_area  geometry;
  v_tiles geometry[];
begin
  perform core.commit_durably();

  v_new.name := imaging.short_text('name', name, 500);
  v_new.begins_at := begins_at;
  v_new.ends_at := ends_at;
  v_new.survey_type := imaging.read_survey_type(survey_type);
  v_new.importance := coalesce(importance, 1);
  v_new.coverage_required_percent := coalesce(coverage_required_percent, 100);
  v_new.max_roll_angle := max_roll_angle;
  v_new.resolution := resolution;
  v_new.min_sun_angle := min_sun_angle;
  v_new.max_cloud_cover := max_cloud_cover;
  v_new.polarisation := imaging.read_polarisation(polarisation);
  v_new.interferometry := coalesce(interferometry, false);
  v_new := imaging.checked_request(v_new);

  v_area := imaging.read_area(area, 'area', p_repair => false);
  v_tiles := array(select t.shape from imaging.tiles_of(v_area) t);
  v_new.area_km2 := imaging.area_km2(v_area);
  if cardinality(v_tiles) = 0 or v_new.area_km2 < 1e-8 then
    perform imaging.refuse('area', 'has no area');
  end if;

  v_new.fingerprint := sha256(st_asbinary(st_normalize(v_area), 'NDR') || convert_to((
    jsonb_strip_nulls(to_jsonb(v_new)) - 'area_km2'
    || jsonb_build_object('begins_at', core.iso(begins_at), 'ends_at', core.iso(ends_at)))::text, 'UTF8'));
  v_new.request_id := coalesce(id, gen_random_uuid());

  insert into imaging.request (
    request_id, name, begins_at, ends_at, survey_type,
    importance, coverage_required_percent,
    max_roll_angle, resolution, min_sun_angle, max_cloud_cover, polarisation, interferometry,
    area_km2, remaining_km2, piece_count, fingerprint, status)
  values (
    v_new.request_id, v_new.name, begins_at, ends_at, v_new.survey_type,
    v_new.importance, v_new.coverage_required_percent,
    max_roll_angle, resolution, min_sun_angle, max_cloud_cover, v_new.polarisation, v_new.interferometry,
    v_new.area_km2, v_new.area_km2, cardinality(v_tiles), v_new.fingerprint, imaging.status_of(v_new, v_new.area_km2))
  on conflict do nothing;

  if found then
    insert into imaging.request_area (request_id, area) values (v_new.request_id, v_area);
    with tile as (
      insert into imaging.area_tile (request_id, tile_no, shape)
      select v_new.request_id, t.tile_no, t.shape from unnest(v_tiles) with ordinality t (shape, tile_no)
      returning *)
    insert into imaging.remaining_piece (request_id, tile_no, shape)
    select t.request_id, t.tile_no, t.shape from tile t;
    perform imaging.place_on_grid(v_new.request_id, v_area);
    perform core.record_action('create_request', v_new.request_id::text);
    perform imaging.announce(array[v_new.request_id]);
  elsif v_new.fingerprint <> (select r.fingerprint from imaging.request r where r.request_id = id) then
    perform core.refuse('TG409', format('request %s already exists with other content', id),
      'Use a new id, or leave it out.', 'id');
  end if;
  return v_new.request_id;
end $$;
comment on function imaging.create_request is
  'Orders imaging of an area, given as WKT or GeoJSON. The same id with the same content returns the existing request.';

create or replace function imaging.require_request(p_request_id uuid) returns void
language plpgsql stable as $$
begin
  if not exists (select from imaging.request r where r.request_id = p_request_id) then
    perform core.refuse('TG404', format('there is no request %s', p_request_id), 'See imaging.progress.', 'id');
  end if;
end $$;

create or replace function imaging.lock_request(p_request_id uuid) returns imaging.request
language plpgsql as $$
begin
  perform imaging.require_request(p_request_id);
  return (select r from imaging.request r where r.request_id = p_request_id for no key update);
end $$;

create or replace function imaging.change_request(
  request_id uuid, ends_at timestamptz default null, importance double precision default null)
returns imaging.request_status
language plpgsql security definer set search_path from current as $$
#variable_conflict use_variable
declare
  v_request imaging.request := imaging.lock_request(request_id);
begin
  perform core.commit_durably();
  if v_request.status > 'ACTIVE' then
    perform core.refuse('TG409',
      format('request %s is %s, and only an open one can be changed', request_id, v_request.status),
      'Create a new request.');
  end if;
  v_request.ends_at := coalesce(ends_at, v_request.ends_at);
  v_request.importance := coalesce(importance, v_request.importance);
  v_request := imaging.checked_request(v_request);

  update imaging.request r set ends_at = v_request.ends_at, importance = v_request.importance
  where r.request_id = request_id;
  perform core.record_action('change_request', request_id::text,
    concat_ws(', ', 'ends at ' || core.iso(ends_at), 'importance ' || importance));
  perform imaging.settle(array[request_id]);
  return (select r.status from imaging.request r where r.request_id = request_id);
end $$;
comment on function imaging.change_request is
  'Changes the end or the importance of an open request, and returns its status.';

create or replace function imaging.delete_request(request_id uuid) returns void
language plpgsql security definer set search_path from current as $$
#variable_conflict use_variable
declare
  v_status constant imaging.request_status := (imaging.lock_request(request_id)).status;
begin
  perform core.commit_durably();
  if v_status = 'COMPLETED' then
    perform core.refuse('TG409', format('request %s is COMPLETED, which is final', request_id),
      'Nothing is left to cancel.');
  elsif v_status <> 'DELETED' then
    update imaging.request r set status = 'DELETED', deleted_at = core.now() where r.request_id = request_id;
    perform core.record_action('delete_request', request_id::text);
  end if;
end $$;
comment on function imaging.delete_request is 'Cancels a request. Its row and its matches stay, and no event is sent.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.create_request, imaging.change_request, imaging.delete_request to tgu_operator;

commit;
