-- Requests as the orders of STAPI 0.1.0. p_root is the URL of /stapi, because the standard's links are absolute.
begin;
call imaging.find_postgis();

create or replace function imaging.stapi_link(p_rel text, p_href text, p_type text, p_body json default null)
returns json
language sql stable
return case
  when p_body is null then json_build_object('rel', p_rel, 'href', p_href, 'type', p_type)
  else json_build_object('rel', p_rel, 'href', p_href, 'type', p_type, 'method', 'POST', 'body', p_body)
end;

create or replace function imaging.stapi_geometry(p_area geometry) returns json
language sql stable
return imaging.geojson(st_collectionhomogenize(st_segmentize(p_area, 90)));
comment on function imaging.stapi_geometry is
  'An area as GeoJSON that can be sent back. An edge of over 180° would be read as going the short way round.';

create or replace function imaging.stapi_area_text(p_body jsonb) returns text
language sql stable
return coalesce(
  st_astext(st_buffer(
    st_point((p_body #>> '{point,0}')::double precision, (p_body #>> '{point,1}')::double precision, 4326)::geography,
    100, 'quad_segs=4')),
  p_body ->> 'geometry');
comment on function imaging.stapi_area_text is 'A request needs an area, so a point stands for the 100 m around it.';

create or replace function imaging.stapi_vertices_in_page() returns integer
language sql immutable
return 50000;
comment on function imaging.stapi_vertices_in_page is
  'Each feature holds its area twice, so a page ends early when its areas have this many vertices.';

create or replace function imaging.refuse_in_stapi_names(p_field text, p_message text, p_hint text) returns void
language plpgsql as $$
declare
  v_name constant text := coalesce(jsonb_build_object(
    'area', 'geometry', 'begins_at', 'datetime.start', 'ends_at', 'datetime.end',
    'max_roll_angle', 'filter.view:off_nadir', 'resolution', 'filter.gsd', 'min_sun_angle', 'filter.view:sun_elevation',
    'max_cloud_cover', 'filter.eo:cloud_cover', 'polarisation', 'filter.sar:polarizations') ->> p_field,
    'order_parameters.' || p_field);
begin
  perform imaging.refuse(v_name, substr(p_message, length(p_field) + 2), p_hint);
end $$;
comment on function imaging.refuse_in_stapi_names is 'Repeats a refusal under the name that the STAPI caller used.';

create or replace function imaging.stapi_filter(p_request imaging.request) returns jsonb
language sql stable
return (
  select case count(*) when 1 then jsonb_agg(c.term) -> 0
                       else jsonb_build_object('op', 'and', 'args', jsonb_agg(c.term)) end
  from (values
    ('view:off_nadir', '<=', to_jsonb((p_request).max_roll_angle)),
    ('gsd', '<=', to_jsonb((p_request).resolution)),
    ('view:sun_elevation', '>=', to_jsonb((p_request).min_sun_angle)),
    ('eo:cloud_cover', '<=', to_jsonb((p_request).max_cloud_cover)),
    ('sar:polarizations', 'a_contains', to_jsonb((p_request).polarisation)),
    ('tgu:interferometry', '=', to_jsonb(nullif((p_request).interferometry, false)))) l (property, op, value),
  lateral (select jsonb_build_object(
    'op', l.op, 'args', jsonb_build_array(jsonb_build_object('property', l.property), l.value))) c (term)
  where l.value is not null
  having count(*) > 0);
comment on function imaging.stapi_filter is 'A request''s present limits as CQL2 JSON; null if it has none.';

create or replace function imaging.stapi_statuses(p_request_id uuid) returns table (change_no integer, status json)
language sql stable
begin atomic
  with history as (
    select s.change_no, s.changed_at, s.status, s.cause, s.covered_percent,
      case
        when s.status = 'DELETED' then 'deleted'
        when s.status = 'COMPLETED' then 'covered'
        when s.status = 'EXPIRED' and lag(s.status) over w = 'COMPLETED' then 'coverage_lost'
        when s.status = 'EXPIRED' then 'window_ended'
        when lag(s.status) over w >= 'EXPIRED' then 'reopened'
        when s.status = 'ACTIVE' then 'window_open'
        else 'window_ahead'
      end as reason
    from imaging.status_change s
    where s.request_id = p_request_id
    window w as (order by s.change_no)),
  outlook as (
    select latest.change_no + 1, greatest(latest.changed_at, u.since), r.status,
      format('the opportunities that are left cannot cover %s%% by %s',
        r.coverage_required_percent, core.iso(r.ends_at)),
      r.covered_percent, 'cannot_be_met'
    from (select * from history order by change_no desc limit 1) latest, imaging.unmeetable_request u
    join imaging.request r using (request_id)
    where u.request_id = p_request_id)
  select s.change_no, json_build_object(
    'timestamp', core.iso(s.changed_at),
    'status_code', case s.status
      when 'COMPLETED' then 'completed' when 'EXPIRED' then 'expired' when 'DELETED' then 'cancelled' else 'accepted'
    end,
    'reason_code', s.reason, 'reason_text', s.cause, 'tgu:coverage_percent', s.covered_percent, 'links', '[]'::json)
  from (select * from history union all select * from outlook) s;
end;
comment on function imaging.stapi_statuses is
  'The statuses that a request has had. While it cannot be met, one more says so.';

create or replace function imaging.stapi_order(p_request imaging.request, p_root text) returns json
language plpgsql stable set search_path from current set plan_cache_mode = force_generic_plan as $$
declare
  v_product  constant text := lower(p_request.survey_type::text);
  v_self     constant text := p_root || '/orders/' || p_request.request_id;
  v_window   constant text := core.iso(p_request.begins_at) || '/' || core.iso(p_request.ends_at);
  v_geometry constant json := (
    select imaging.stapi_geometry(a.area) from imaging.request_area a where a.request_id = p_request.request_id);
  v_status   constant json := (
    select s.status from imaging.stapi_statuses(p_request.request_id) s order by s.change_no desc limit 1);
begin
  return json_build_object(
    'type', 'Feature', 'stapi_type', 'Order', 'stapi_version', '0.1.0', 'id', p_request.request_id,
    'geometry', v_geometry,
    'properties', json_build_object(
      'product_id', v_product,
      'created', core.iso(p_request.created_at),
      'status', v_status,
      'search_parameters', json_build_object(
        'datetime', v_window, 'geometry', v_geometry, 'filter', imaging.stapi_filter(p_request)),
      'opportunity_properties', json_build_object('datetime', v_window, 'product_id', v_product),
      'order_parameters', json_strip_nulls(json_build_object(
        'name', p_request.name, 'customer', p_request.customer, 'reference', p_request.reference,
        'importance', p_request.importance, 'coverage_required_percent', p_request.coverage_required_percent,
        'use_archive', p_request.use_archive)),
      'tgu:coverage_percent', p_request.covered_percent),
    'links', array[
      imaging.stapi_link('self', v_self, 'application/geo+json'),
      imaging.stapi_link('monitor', v_self || '/statuses', 'application/json'),
      imaging.stapi_link('product', p_root || '/products/' || v_product, 'application/json')]);
end $$;

create or replace function imaging.api_stapi_order(p_id uuid, p_root text) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  perform imaging.require_request(p_id);
  return (select imaging.stapi_order(r, p_root) from imaging.request r where r.request_id = p_id);
end $$;
comment on function imaging.api_stapi_order is 'GET /stapi/orders/{id}';

create or replace function imaging.api_stapi_create_order(p_product text, p_body jsonb, p_root text)
returns table (id uuid, document json)
language plpgsql security definer set search_path from current as $$
declare
  v_terms  constant jsonb := p_body -> 'order_parameters';
  v_limits constant imaging.request := jsonb_populate_record(null::imaging.request, p_body -> 'limits');
  v_id     uuid;
  v_field  text;
  v_hint   text;
begin
  v_id := imaging.create_request(
    imaging.stapi_area_text(p_body),
    (p_body #>> '{datetime,0}')::timestamptz, (p_body #>> '{datetime,1}')::timestamptz, p_product,
    id => (v_terms ->> 'id')::uuid,
    name => v_terms ->> 'name',
    customer => v_terms ->> 'customer',
    reference => v_terms ->> 'reference',
    use_archive => (v_terms ->> 'use_archive')::boolean,
    importance => (v_terms ->> 'importance')::double precision,
    coverage_required_percent => (v_terms ->> 'coverage_required_percent')::double precision,
    max_roll_angle => v_limits.max_roll_angle,
    resolution => v_limits.resolution,
    min_sun_angle => v_limits.min_sun_angle,
    max_cloud_cover => v_limits.max_cloud_cover,
    polarisation => array_to_string(v_limits.polarisation, '+'),
    interferometry => v_limits.interferometry);
  return query select v_id, imaging.api_stapi_order(v_id, p_root);
exception when sqlstate 'TG422' then
  get stacked diagnostics v_field = column_name, v_hint = pg_exception_hint;
  perform imaging.refuse_in_stapi_names(v_field, sqlerrm, v_hint);
end $$;
comment on function imaging.api_stapi_create_order is 'POST /stapi/products/{productId}/orders';

create or replace function imaging.stapi_page_links(p_href text, p_type text, p_limit integer, p_next text) returns json
language sql stable
return case
  when p_next is null then '[]'::json
  else json_build_array(imaging.stapi_link('next', format('%s?limit=%s&next=%s', p_href, p_limit, p_next), p_type))
end;

create or replace function imaging.api_stapi_orders(p_limit integer, p_next uuid, p_root text) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_request  imaging.request;
  v_orders   json[] := array[]::json[];
  v_vertices bigint := 0;
  v_last     uuid;
  v_next     uuid;
begin
  if p_next is not null and not exists (select from imaging.request r where r.request_id = p_next) then
    perform imaging.refuse('next', 'is not from the link of an earlier page');
  end if;
  for v_request in
    select * from imaging.find_requests(jsonb_build_object(
      'limit', p_limit, 'after', p_next, 'status', enum_range(null::imaging.request_status)))
  loop
    if cardinality(v_orders) = p_limit or v_vertices >= imaging.stapi_vertices_in_page() then
      v_next := v_last;
      exit;
    end if;
    v_last := v_request.request_id;
    v_orders := v_orders || imaging.stapi_order(v_request, p_root);
    v_vertices := v_vertices + (select st_npoints(a.area) from imaging.request_area a where a.request_id = v_last);
  end loop;
  return json_build_object(
    'type', 'FeatureCollection', 'features', v_orders,
    'links', imaging.stapi_page_links(p_root || '/orders', 'application/geo+json', p_limit, v_next::text));
end $$;
comment on function imaging.api_stapi_orders is 'GET /stapi/orders';

create or replace function imaging.api_stapi_statuses(p_id uuid, p_limit integer, p_next integer, p_root text)
returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  perform imaging.require_request(p_id);
  return (
    select json_build_object(
      'statuses', coalesce(json_agg(page.status order by page.change_no desc), '[]'),
      'links', imaging.stapi_page_links(
        format('%s/orders/%s/statuses', p_root, p_id), 'application/json', p_limit,
        nullif(min(page.change_no), 1)::text))
    from (
      select * from imaging.stapi_statuses(p_id) s
      where p_next is null or s.change_no < p_next
      order by s.change_no desc limit p_limit) page);
end $$;
comment on function imaging.api_stapi_statuses is 'GET /stapi/orders/{id}/statuses';

revoke all on all routines in schema imaging from public;
grant execute on function
  imaging.api_stapi_order, imaging.api_stapi_orders, imaging.api_stapi_create_order, imaging.api_stapi_statuses
to tgu_bridge;

commit;
