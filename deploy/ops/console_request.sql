-- The console's account of one request: how far it has come, why no further, and what comes next.
begin;

create or replace function ops.console_request(p_request_id uuid) returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_request json;
begin
  select json_build_object(
    'now', core.iso(core.now()), 'id', r.request_id, 'name', r.name, 'customer', r.customer, 'reference', r.reference,
    'status', r.status, 'surveyType', r.survey_type, 'start', core.iso(r.begins_at), 'end', core.iso(r.ends_at),
    'bbox', ops.console_bbox(a.area), 'areaKm2', r.area_km2, 'remainingKm2', r.remaining_km2,
    'coveredPercent', r.covered_percent, 'requiredPercent', r.coverage_required_percent,
    'awaitingPercent', p.awaiting_percent, 'refusals', p.refusals, 'assumed', p.unchecked_limits,
    'limits', json_strip_nulls(json_build_object(
      'roll_angle', r.max_roll_angle, 'resolution', r.resolution, 'sun_angle', r.min_sun_angle,
      'cloud_cover', r.max_cloud_cover, 'polarisation', array_to_string(r.polarisation, '+'),
      'interferometry', nullif(r.interferometry, false))),
    'outcomes', array(
      select json_build_object('outcome', m.outcome, 'count', count(*))
      from imaging.matches m where m.request_id = p_request_id group by m.outcome order by m.outcome),
    'routes', array(
      select json_build_object(
        'routeId', m.route_id, 'spacecraftId', m.spacecraft_id, 'start', core.iso(m.begins_at), 'outcome', m.outcome,
        'gainedPercent', m.gained_percent, 'failed', m.failed_limits, 'refusedFor', m.refused_for, 'awaited', m.awaited)
      from imaging.matches m where m.request_id = p_request_id order by m.match_no desc limit 100),
    'history', array(
      select json_build_object('at', core.iso(h.changed_at), 'status', h.to_status, 'cause', h.cause, 'actor', h.actor)
      from imaging.history h where h.request_id = p_request_id order by h.change_no),
    'actions', ops.console_actions(array[p_request_id::text]),
    'knownUntil', (select core.iso(f.known_until) from imaging.current_forecast f where f.request_id = p_request_id),
    'attainablePercent', ops.attainable_percent(p_request_id),
    'opportunities', array(
      select json_build_object(
        'name', coalesce(c.name, o.spacecraft_id), 'start', core.iso(o.start_time), 'offNadir', o.off_nadir,
        'reachablePercent', o.reachable_percent, 'tasking', o.tasking, 'orderBy', core.iso(o.order_by))
      from (
        select o.*, row_number() over (partition by o.tasking = 'OPEN' order by o.start_time) as place
        from ops.opportunities o where o.request_id = p_request_id) o
      left join tgu.spacecraft_snapshot c using (spacecraft_id)
      where o.start_time = p.next_opportunity or o.tasking = 'OPEN' and o.place = 1
      order by o.start_time))
  into v_request
  from imaging.request r
  join imaging.request_area a using (request_id)
  join imaging.progress p using (request_id)
  where r.request_id = p_request_id;

  if not found then
    perform core.refuse('TG404', format('there is no request %s', p_request_id), 'Search for it by name.', 'requestId');
  end if;
  return v_request;
end $$;
comment on function ops.console_request is
  'A request with its limits, latest 100 routes, history, next opportunity, and the first that can still be tasked.';

revoke all on all routines in schema ops from public;
grant execute on function ops.console_request to tgu_bridge;

commit;
