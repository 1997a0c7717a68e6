begin;
call imaging.find_postgis();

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

drop function imaging.create_request;
create or replace function imaging.create_request(
  area text, begins_at timestamptz, ends_at timestamptz, survey_type text,
  name text default null, importance double precision default 1, coverage_required_percent double precision default 100,
  max_roll_angle double precision default null, resolution double precision default null,
  min_sun_angle double precision default null, max_cloud_cover double precision default null,
  polarisation text default null, interferometry boolean default false, id uuid default null,
  customer text default null, reference text default null, use_archive boolean default false,
  polarization text default null) returns uuid
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  v_new   imaging.request;
  v_area  geometry;
  v_tiles geometry[];
begin
  perform core.commit_durably();

  v_new.name := imaging.short_text('name', name, 500);
  v_new.customer := imaging.short_text('customer', customer, 255);
  v_new.reference := imaging.short_text('reference', reference, 255);
  v_new.use_archive := nullif(use_archive, false);  -- null keeps the fingerprint that release 0.1.0 gave
  v_new.begins_at := begins_at;
  v_new.ends_at := ends_at;
  v_new.survey_type := imaging.read_survey_type(survey_type);
  v_new.importance := coalesce(importance, 1);
  v_new.coverage_required_percent := coalesce(coverage_required_percent, 100);
  v_new.max_roll_angle := max_roll_angle;
  v_new.resolution := resolution;
  v_new.min_sun_angle := min_sun_angle;
  v_new.max_cloud_cover := max_cloud_cover;
  v_new.polarisation := imaging.read_polarisation(polarisation, polarization);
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
    request_id, name, customer, reference, use_archive, begins_at, ends_at, survey_type,
    importance, coverage_required_percent,
    max_roll_angle, resolution, min_sun_angle, max_cloud_cover, polarisation, interferometry,
    area_km2, remaining_km2, piece_count, fingerprint, status)
  values (
    v_new.request_id, v_new.name, v_new.customer, v_new.reference, use_archive is true, begins_at, ends_at,
    v_new.survey_type, v_new.importance, v_new.coverage_required_percent,
    max_roll_angle, resolution, min_sun_angle, max_cloud_cover, v_new.polarisation, v_new.interferometry,
    v_new.area_km2, v_new.area_km2, cardinality(v_tiles), v_new.fingerprint, imaging.status_of(v_new, v_new.area_km2))
  on conflict do nothing;

  if found then
    insert into imaging.request_area (request_id, area) values (v_new.request_id, v_area);
    perform imaging.store_tiles(v_new.request_id, v_tiles);
    perform imaging.place_on_grid(v_new.request_id);
    perform core.record_action('create_request', v_new.request_id::text);
    perform core.publish(case
      when use_archive then imaging.rework(v_new.request_id, 'created')
      else imaging.record_statuses(array[v_new.request_id], 'created')
    end);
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

create or replace function imaging.limits_of(p_request imaging.request) returns jsonb
language sql stable
return jsonb_build_object(
  'max_roll_angle', (p_request).max_roll_angle, 'resolution', (p_request).resolution,
  'min_sun_angle', (p_request).min_sun_angle, 'max_cloud_cover', (p_request).max_cloud_cover,
  'polarisation', (p_request).polarisation, 'interferometry', (p_request).interferometry);

create or replace function imaging.as_removed(p_names text[]) returns jsonb
language plpgsql as $$
declare
  v_removable constant text[] := array[
    'name', 'customer', 'reference', 'max_roll_angle', 'resolution', 'min_sun_angle', 'max_cloud_cover',
    'polarisation'];
  v_names     constant text[] := array_replace(p_names, 'polarization', 'polarisation');
begin
  if not v_names <@ v_removable then
    perform imaging.refuse('remove', format('may name only %s, not %s', array_to_string(v_removable, ', '), p_names));
  end if;
  return (select coalesce(jsonb_object_agg(name, null), '{}') from unnest(v_names) name);
end $$;

drop function imaging.change_request;
create or replace function imaging.change_request(
  request_id uuid, ends_at timestamptz default null, importance double precision default null,
  coverage_required_percent double precision default null, max_roll_angle double precision default null,
  resolution double precision default null, min_sun_angle double precision default null,
  max_cloud_cover double precision default null, polarisation text default null, interferometry boolean default null,
  name text default null, customer text default null, reference text default null, use_archive boolean default null,
  polarization text default null, remove text[] default null)
returns imaging.request_status
language plpgsql security definer set search_path from current as $$
#variable_conflict use_variable
declare
  v_old     constant imaging.request := imaging.lock_request(request_id);
  v_changes constant jsonb := imaging.as_removed(remove) || jsonb_strip_nulls(jsonb_build_object(
    'ends_at', case when ends_at is not null then core.iso(imaging.read_time('ends_at', ends_at)) end,
    'importance', importance, 'coverage_required_percent', coverage_required_percent,
    'max_roll_angle', max_roll_angle, 'resolution', resolution, 'min_sun_angle', min_sun_angle,
    'max_cloud_cover', max_cloud_cover, 'polarisation', imaging.read_polarisation(polarisation, polarization),
    'interferometry', interferometry, 'name', imaging.short_text('name', name, 500),
    'customer', imaging.short_text('customer', customer, 255),
    'reference', imaging.short_text('reference', reference, 255), 'use_archive', use_archive));
  v_note    constant text := (
    select string_agg(c.key || ' ' || coalesce(c.value, 'removed'), ', ') from jsonb_each_text(v_changes) c);
  v_new     imaging.request;
begin
  perform core.commit_durably();
  if v_old.status > 'EXPIRED' then
    perform core.refuse('TG409',
      format('request %s is %s, and only an open or expired one can be changed', request_id, v_old.status),
      'Create a new request.');
  elsif v_old.use_archive and not use_archive then
    perform imaging.refuse('use_archive', 'cannot be turned off', 'Create a new request.');
  end if;
  v_new := imaging.checked_request(jsonb_populate_record(v_old, v_changes));

  update imaging.request r
  set ends_at = v_new.ends_at, importance = v_new.importance,
      coverage_required_percent = v_new.coverage_required_percent, max_roll_angle = v_new.max_roll_angle,
      resolution = v_new.resolution, min_sun_angle = v_new.min_sun_angle, max_cloud_cover = v_new.max_cloud_cover,
      polarisation = v_new.polarisation, interferometry = v_new.interferometry,
      name = v_new.name, customer = v_new.customer, reference = v_new.reference, use_archive = v_new.use_archive
  where r.request_id = request_id;
  perform core.record_action('change_request', request_id::text, v_note);

  if v_changes - '{importance,name,customer,reference}'::text[] <> '{}' then
    perform core.publish(imaging.rework(request_id, 'changed: ' || v_note,
      p_new_limits => imaging.limits_of(v_new) <> imaging.limits_of(v_old)));
  end if;
  return (select r.status from imaging.request r where r.request_id = request_id);
end $$;
comment on function imaging.change_request is
  'Changes what is given, takes away what `remove` names, works the request out again, and returns its status.';

create or replace function imaging.delete_request(request_id uuid) returns void
language plpgsql security definer set search_path from current as $$
#variable_conflict use_variable
declare
  v_status constant imaging.request_status := (imaging.lock_request(request_id)).status;
begin
  perform core.commit_durably();
  if v_status = 'COMPLETED' then
    perform core.refuse('TG409', format('request %s is COMPLETED', request_id), 'Nothing is left to cancel.');
  elsif v_status <> 'DELETED' then
    update imaging.request r set status = 'DELETED', deleted_at = core.now() where r.request_id = request_id;
    perform imaging.record_statuses(array[request_id], 'deleted');
    perform core.record_action('delete_request', request_id::text);
  end if;
end $$;
comment on function imaging.delete_request is 'Cancels a request. Its row and its matches stay, and no event is sent.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.create_request, imaging.change_request, imaging.delete_request to tgu_operator;

commit;
