-- STAPI's opportunity search. The pod gets a question here, asks the opportunities service, and brings the answer.
begin;
call imaging.find_postgis();

create or replace function ops.stapi_most_opportunities() returns integer
language sql immutable
return 1000;
comment on function ops.stapi_most_opportunities is 'The most that the service gives for one search.';

create or replace function ops.stapi_question(p_product text, p_body jsonb)
returns table (
  area text, start timestamptz, stop timestamptz, survey_type text, max_roll_angle double precision,
  min_sun_elevation double precision, resolution double precision, most integer)
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_request imaging.request := jsonb_populate_record(null::imaging.request, p_body -> 'limits');
  v_start   timestamptz;
  v_field   text;
  v_hint    text;
  v_area    geometry;
begin
  -- Checked as an order is, so that whatever is found can be ordered.
  v_request.survey_type := imaging.read_survey_type(p_product);
  v_request.begins_at := (p_body #>> '{datetime,0}')::timestamptz;
  v_request.ends_at := (p_body #>> '{datetime,1}')::timestamptz;
  v_request := imaging.checked_request(v_request);
  v_area := imaging.read_area(imaging.stapi_area_text(p_body), 'area', p_repair => false);

  -- A second early, so that one that began on the last page is not cut into a new one.
  v_start := greatest(
    v_request.begins_at, date_trunc('second', core.now()), to_timestamp((p_body #>> '{after,0}')::bigint - 1));
  return query
  select st_astext(st_segmentize(v_area, 90), 9), v_start, v_request.ends_at, v_request.survey_type::text,
    v_request.max_roll_angle, v_request.min_sun_angle, v_request.resolution, ops.stapi_most_opportunities()
  where v_start < v_request.ends_at;
exception when sqlstate 'TG422' then
  get stacked diagnostics v_field = column_name, v_hint = pg_exception_hint;
  perform imaging.refuse_in_stapi_names(v_field, sqlerrm, v_hint);
end $$;
comment on function ops.stapi_question is 'What to ask the service for a STAPI search. No row if its window is over.';

create or replace function ops.stapi_opportunity(
  p_found imaging.stored_opportunity, p_order_by timestamptz, p_product text, p_geometry json, p_filter jsonb,
  p_max_roll numeric, p_root text) returns json
language plpgsql stable as $$
declare
  -- An order's window must end after it begins.
  v_window constant text := core.iso(p_found.start_time) || '/'
    || core.iso(greatest(p_found.end_time, p_found.start_time + interval '1 second'));
begin
  return json_build_object(
    'type', 'Feature', 'geometry', p_geometry,
    'properties', json_build_object(
      'datetime', v_window, 'product_id', p_product, 'platform', p_found.spacecraft_id,
      -- Ground past the filter's limit is imaged by the side of the swath, with the roll at that limit.
      'view:off_nadir', least(p_found.off_nadir::numeric, p_max_roll), 'view:sun_elevation', p_found.sun_elevation,
      'tgu:best_time', core.iso(p_found.best_time), 'tgu:reachable_percent', p_found.reachable_percent,
      'tgu:order_by', core.iso(p_order_by)),
    'links', array[imaging.stapi_link(
      'create-order', format('%s/products/%s/orders', p_root, p_product), 'application/geo+json',
      json_build_object(
        'datetime', v_window, 'geometry', p_geometry, 'filter', p_filter, 'order_parameters', '{}'::json))]);
end $$;

create or replace function ops.stapi_answer(p_product text, p_body jsonb, p_area text, p_found jsonb, p_root text)
returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_area     constant geometry := st_geomfromtext(p_area, 4326);
  v_geometry constant json := imaging.stapi_geometry(v_area);
  v_href     constant text := p_root || '/products/' || p_product;
  v_window   constant text := (p_body #>> '{datetime,0}') || '/' || (p_body #>> '{datetime,1}');
  v_size     constant integer := least(
    imaging.page_size(p_body), greatest(imaging.stapi_vertices_in_page() / st_npoints(v_area), 1));
  -- Without a fleet, plans are made elsewhere. With one, a spacecraft outside it gets none.
  v_no_fleet constant boolean := not exists (select from tgu.spacecraft_snapshot);
  v_has_more boolean := jsonb_array_length(p_found) >= ops.stapi_most_opportunities();
  v_features json[] := array[]::json[];
  v_links    json[] := array[]::json[];
  v_next     text;
  v_each     record;
begin
  for v_each in
    select o as found, s.second, t.due_at, t.tasking,
      o.start_time > (select core.now()) and (t.tasking = 'OPEN' or t.tasking = 'NO_PLAN' and not exists (
        -- A later plan means that this is a gap, and not time that is still to be planned.
        select from tgu.planned_plan p
        where p.spacecraft_id = o.spacecraft_id and p.start_time > o.best_time and (p.is_planned or p.is_committed)
      )) and (v_no_fleet or exists (select from tgu.spacecraft_snapshot c where c.spacecraft_id = o.spacecraft_id))
      as is_offered
    from jsonb_populate_recordset(null::imaging.stored_opportunity, p_found) o,
      lateral (select floor(extract(epoch from o.start_time))::bigint) s (second),
      ops.tasking_of(o.spacecraft_id, o.start_time, o.end_time, o.best_time) t
    where not p_body ? 'after'
      or (s.second, o.spacecraft_id) > ((p_body #>> '{after,0}')::bigint, p_body #>> '{after,1}')
    order by s.second, o.spacecraft_id
  loop
    if v_each.is_offered then
      if cardinality(v_features) = v_size then
        v_has_more := true;
        exit;
      end if;
      v_features := v_features || ops.stapi_opportunity(
        v_each.found, case v_each.tasking when 'OPEN' then date_trunc('second', v_each.due_at) end,
        p_product, v_geometry, p_body -> 'filter', (p_body #>> '{limits,max_roll_angle}')::numeric, p_root);
    end if;
    v_next := v_each.second || '_' || (v_each.found).spacecraft_id;
  end loop;

  if p_area is not null then
    v_links := v_links || imaging.stapi_link('create-order', v_href || '/orders', 'application/geo+json',
      json_build_object(
        'datetime', v_window, 'geometry', v_geometry, 'filter', p_body -> 'filter', 'order_parameters', '{}'::json));
  end if;
  if v_has_more and v_next is not null then
    v_links := v_links || imaging.stapi_link('next', v_href || '/opportunities', 'application/geo+json',
      json_build_object(
        'datetime', v_window, 'geometry', v_geometry, 'filter', p_body -> 'filter', 'limit', p_body -> 'limit',
        'next', v_next));
  end if;
  return json_build_object('type', 'FeatureCollection', 'features', v_features, 'links', v_links);
end $$;
comment on function ops.stapi_answer is
  'POST /stapi/products/{productId}/opportunities: a page of what the service found, without what cannot be tasked.';

revoke all on all routines in schema ops from public;
grant execute on function ops.stapi_question, ops.stapi_answer to tgu_bridge;

commit;
