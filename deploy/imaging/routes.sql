-- Storing routes and their revisions, and pruning those that met no request.
begin;
call imaging.find_postgis();

create or replace function imaging.store_routes(p_routes imaging.route[])
returns table (place bigint, route_id text, is_new boolean)
language plpgsql set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with latest as (
    select distinct on (n.route_id) n.*
    from unnest(p_routes) with ordinality n
    where n.revision > coalesce((select p.revision from imaging.pruned_route p where p.route_id = n.route_id), -1)
    order by n.route_id, n.revision desc, n.ordinality),
  stored as (
    insert into imaging.route as old (
      route_id, revision, spacecraft_id, footprint, edges, begins_at, ends_at, survey_type, polarisation,
      interferometry, resolution_range, resolution_azimuth, roll_angle, sun_angle, cloud_cover, received_at)
    select route_id, revision, spacecraft_id, footprint, edges, begins_at, ends_at, survey_type, polarisation,
      interferometry, resolution_range, resolution_azimuth, roll_angle, sun_angle, cloud_cover, core.now()
    from latest
    order by route_id
    on conflict (route_id) do update
    set revision = excluded.revision, spacecraft_id = excluded.spacecraft_id, footprint = excluded.footprint,
        edges = excluded.edges, begins_at = excluded.begins_at, ends_at = excluded.ends_at,
        survey_type = excluded.survey_type, polarisation = excluded.polarisation,
        interferometry = excluded.interferometry, resolution_range = excluded.resolution_range,
        resolution_azimuth = excluded.resolution_azimuth, roll_angle = excluded.roll_angle,
        sun_angle = excluded.sun_angle, cloud_cover = excluded.cloud_cover,
        revised_at = core.now(), assessed_at = null, version = old.version + 1,
        footprint_version = case when old.footprint = excluded.footprint then old.footprint_version
                                 else old.version + 1 end
    where excluded.revision > old.revision
    returning old.route_id, old.version)
  select l.ordinality, l.route_id, (l.route_id in (select s.route_id from stored s where s.version = 1))
  from latest l
  -- `is true` keeps this a hashed look-up. As a join it may compare each route with each.
  where (l.route_id in (select s.route_id from stored s)) is true;
end $$;
comment on function imaging.store_routes is
  'Stores the highest revision of each route, unless one as high is known. Returns a row for each that it stored.';

create or replace function imaging.corners(p_footprint geometry) returns setof text
language sql immutable
begin atomic
  select distinct st_astext(d.geom, 6)
  from st_dumppoints(p_footprint) d
  where abs(st_x(d.geom)) < 180 and abs(st_y(d.geom)) < 90;
end;
comment on function imaging.corners is 'The vertices of a footprint, without those where the map''s edge cuts it.';

create or replace function imaging.is_repeat(p_sent imaging.route) returns boolean
language plpgsql stable set search_path from current as $$
declare
  v_stored   constant imaging.route := (select r from imaging.route r where r.route_id = p_sent.route_id);
  v_not_sent constant text[] := array[
    'footprint', 'edges', 'version', 'footprint_version', 'arrival_no', 'kept', 'received_at', 'revised_at',
    'assessed_at', 'retracted_at'];
begin
  -- Pruned, replaced by a higher revision, or changed by an operator: nothing is left to compare it with.
  if v_stored.route_id is null or p_sent.revision < v_stored.revision or v_stored.assessed_at is not null then
    return true;
  elsif v_stored.edges is not null then
    return to_jsonb(p_sent) - v_not_sent = to_jsonb(v_stored) - v_not_sent
      and st_asgeojson(p_sent.footprint) = st_asgeojson(v_stored.footprint);
  end if;

  -- Release 0.1.0 read the same passport with other edges, fewer values and fewer signs of radar. So the values that it
  -- did read must agree, and most of its corners.
  return to_jsonb(p_sent) @> (jsonb_strip_nulls(to_jsonb(v_stored)) - v_not_sent - 'survey_type'::text)
    and (select coalesce(avg((corner in (select imaging.corners(p_sent.footprint)))::integer), 1) > 0.5
         from imaging.corners(v_stored.footprint) corner);
end $$;
comment on function imaging.is_repeat is 'Tells a harmless repeat from a conflict, for a route that was not stored.';

create or replace function imaging.requests_concerned(p_route_ids text[])
returns table (request_id uuid, route_id text)
language sql stable
begin atomic
  with met as materialized (
    select a.request_id, route.route_id
    from imaging.route route
    join imaging.request_area a on st_intersects(route.footprint, a.area)
    where route.route_id = any (p_route_ids) and route.retracted_at is null)
  select m.request_id, m.route_id from imaging.request_route_match m where m.route_id = any (p_route_ids)
  union
  select met.request_id, met.route_id
  from met
  join imaging.request r using (request_id)
  join imaging.route route using (route_id)
  where r.status <> 'DELETED'
    and imaging.came_in_time(r, route, (select s.late_passport_window from imaging.settings s));
end;
comment on function imaging.requests_concerned is
  'The requests that stored routes have met, or would if they were open.';

create or replace function imaging.receive_routes(p_routes imaging.route[]) returns imaging.route_outcome[]
language plpgsql set search_path from current set jit = off set plan_cache_mode = force_generic_plan
set enable_seqscan = off as $$
declare
  v_settings  constant imaging.settings := (select s from imaging.settings s);
  v_stored    bigint[];
  v_new       text[];
  v_revised   text[];
  v_to_credit uuid[];  -- null stands for any request
  v_request   record;
  v_events    core.event[];
begin
  perform core.commit_durably();
  select array_agg(s.place), array_agg(s.route_id order by s.place) filter (where s.is_new),
         array_agg(s.route_id) filter (where not s.is_new)
  into v_stored, v_new, v_revised
  from imaging.store_routes(p_routes) s;

  -- Revisions go first, so that no new route completes a request on ground that they take away. To keep the lock order,
  -- the requests of both are locked at once. A request that is worked out again takes the new routes as it goes.
  if v_revised is not null then
    v_to_credit := imaging.lock_requests(array(
      select c.request_id from imaging.requests_concerned(v_revised || v_new) c));
    for v_request in
      select c.request_id, string_agg(c.route_id, ', ' order by c.route_id) as route_ids
      from imaging.requests_concerned(v_revised) c
      group by c.request_id
    loop
      continue when v_request.request_id <> all (v_to_credit);  -- created since the locks were taken
      v_events := v_events || imaging.rework(v_request.request_id, format('route %s was revised', v_request.route_ids));
      v_to_credit := array_remove(v_to_credit, v_request.request_id);
    end loop;
  end if;

  v_events := v_events || imaging.record_statuses(
    imaging.credit_until_complete(imaging.lock_hits(v_new, v_settings, v_to_credit), v_settings.assumed_limits));
  perform core.publish(v_events);

  return array(
    select case
      when place = any (v_stored) then 'APPLIED'
      when imaging.is_repeat(p_routes[place]) then 'DUPLICATE'
      else 'CONFLICT'
    end::imaging.route_outcome
    from generate_subscripts(p_routes, 1) place
    order by place);
end $$;
comment on function imaging.receive_routes is
  'Stores routes, follows revisions, credits the new ones in order, and announces the requests that end or reopen.';

create or replace function imaging.prune_routes(p_limit integer) returns integer
language plpgsql set search_path from current set jit = off set enable_seqscan = off as $$
declare
  v_before constant timestamptz := (
    select core.now() - coalesce(own.route_retention, general.retention)
    from imaging.settings own, core.settings general);
  v_old    text[];
begin
  v_old := array(
    select r.route_id from imaging.route r
    -- Routes of release 0.1.0 stay: the first tick after the upgrade comes before anyone can set route_retention.
    where not r.kept and r.arrival_no > 0
      and r.received_at < v_before and coalesce(r.revised_at, r.received_at) < v_before
    order by r.received_at
    limit p_limit
    for update skip locked);

  -- A completed request has no match for the routes that came after, and needs them if it reopens.
  update imaging.route r set kept = true
  where r.route_id = any (array(select c.route_id from imaging.requests_concerned(v_old) c));

  with pruned as (
    -- With `not r.kept` the planner may read all of the index of routes to prune.
    delete from imaging.route r where r.route_id = any (v_old) and r.kept is not true
    -- No revision brings a retracted route back.
    returning r.route_id, case when r.retracted_at is null then r.revision else 2147483647 end)
  insert into imaging.pruned_route (route_id, revision)
  select * from pruned
  on conflict (route_id) do update set revision = excluded.revision;
  return cardinality(v_old);
end $$;
comment on function imaging.prune_routes is
  'Deletes old routes that no request needs, keeping each one''s id and revision. Returns how many it looked at.';

revoke all on all routines in schema imaging from public;

commit;
