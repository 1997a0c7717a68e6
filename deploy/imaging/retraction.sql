-- An operator's corrections of a route.
begin;
call imaging.find_postgis();

drop function imaging.rework(uuid);

create or replace function imaging.lock_route(p_route_id text) returns imaging.route
language plpgsql as $$
declare
  v_route imaging.route;
begin
  select * into v_route from imaging.route r where r.route_id = p_route_id for no key update;
  if not found then
    perform core.refuse('TG404', format('there is no route %s', p_route_id), 'See imaging.route.', 'route_id');
  end if;
  return v_route;
end $$;

create or replace function imaging.follow_correction(p_route_id text, p_cause text)
returns table (request_id uuid, was_completed boolean)
language plpgsql as $$
#variable_conflict use_column
declare
  v_locked constant uuid[] := imaging.lock_requests(array(
    select m.request_id from imaging.request_route_match m where m.route_id = p_route_id));
  v_before record;
  v_events core.event[];
begin
  for v_before in
    select r.request_id, r.status, m.applied_km2
    from imaging.request_route_match m
    join imaging.request r using (request_id)
    where m.route_id = p_route_id and r.request_id = any (v_locked)
  loop
    v_events := v_events || imaging.rework(v_before.request_id, p_cause);
    return query
    select m.request_id, v_before.status = 'COMPLETED'
    from imaging.request_route_match m
    where m.route_id = p_route_id and m.request_id = v_before.request_id
      and (m.applied_km2 > 0) <> (v_before.applied_km2 > 0);
  end loop;
  perform core.publish(v_events);
end $$;
comment on function imaging.follow_correction is
  'Works out again each request that a locked route has met, and returns those on which it gained or lost credit.';

create or replace function imaging.retract_route(route_id text, note text) returns integer
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  v_lost  record;
  v_count integer := 0;
begin
  perform core.record_override('retract_route', coalesce(route_id, ''), note);
  perform imaging.lock_route(route_id);
  update imaging.route r set retracted_at = core.now(), version = r.version + 1
  where r.route_id = route_id and r.retracted_at is null;

  for v_lost in select * from imaging.follow_correction(route_id, format('route %s was retracted', route_id)) loop
    v_count := v_count + 1;
    perform core.raise_flag('RETRACTED_ROUTE', r.request_id::text,
      format('The request was COMPLETED, and is %s at %s%% since route %s was retracted: %s',
        r.status, round(r.covered_percent::numeric, 1), route_id, note))
    from imaging.request r
    where r.request_id = v_lost.request_id and v_lost.was_completed and r.status <> 'COMPLETED';
  end loop;
  return v_count;
end $$;
comment on function imaging.retract_route is
  'Withdraws a bad capture for good, and returns how many requests lost credit. Flags those no longer completed.';

create or replace function imaging.assess_route(
  route_id text, note text, cloud_cover double precision default null, sun_angle double precision default null,
  roll_angle double precision default null, resolution_range double precision default null,
  resolution_azimuth double precision default null, polarisation text default null,
  interferometry boolean default null, survey_type text default null, polarization text default null)
returns integer
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  v_given constant jsonb := jsonb_strip_nulls(jsonb_build_object(
    'cloud_cover', cloud_cover, 'sun_angle', sun_angle, 'roll_angle', roll_angle,
    'resolution_range', resolution_range, 'resolution_azimuth', resolution_azimuth,
    'polarisation', imaging.read_polarisation(polarisation, polarization), 'interferometry', interferometry,
    'survey_type', case when survey_type is not null then imaging.read_survey_type(survey_type) end));
  v_new   imaging.route;
begin
  perform core.record_override('assess_route', format('%s, as %s', route_id, v_given), note);
  v_new := imaging.checked_values(jsonb_populate_record(imaging.lock_route(route_id), v_given));
  if v_given = '{}' then
    perform imaging.refuse('cloud_cover', 'or another value is required', 'Name it, as in cloud_cover => 12.');
  end if;

  update imaging.route r
  set cloud_cover = v_new.cloud_cover, sun_angle = v_new.sun_angle, roll_angle = v_new.roll_angle,
      resolution_range = v_new.resolution_range, resolution_azimuth = v_new.resolution_azimuth,
      polarisation = v_new.polarisation, interferometry = v_new.interferometry, survey_type = v_new.survey_type,
      assessed_at = core.now(), version = r.version + 1
  where r.route_id = route_id;
  return (select count(*) from imaging.follow_correction(route_id, format('route %s was assessed', route_id)));
end $$;
comment on function imaging.assess_route is
  'Gives a route new values until its next revision, and returns on how many requests it gained or lost credit.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.retract_route, imaging.assess_route to tgu_operator;

commit;
