-- One function for each route that shows or manages the grid. A cell's id is "row-column".
begin;
call imaging.find_postgis();

create or replace function imaging.cell_after(p_query jsonb) returns integer[]
language sql immutable
return coalesce(string_to_array(p_query ->> 'after', '-')::integer[], '{-1,-1}');

create or replace function imaging.cell_bbox(p_outline box3d) returns double precision[]
language sql immutable
return array[st_xmin(p_outline), st_ymin(p_outline), st_xmax(p_outline), st_ymax(p_outline)];

-- Worked out from the area, because the stored cells go when a request has ended.
create or replace function imaging.api_request_cells(p_id uuid, p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_size  constant double precision := (select g.cell_size_degrees from imaging.grid g);
  v_after constant integer[] := imaging.cell_after(p_query);
begin
  perform imaging.require_request(p_id);
  return (
    select imaging.page(
      array_agg(json_build_object(
        'id', c.id, 'bbox', imaging.cell_bbox(imaging.cell_outline(c.cell_row, c.cell_column, v_size)),
        'coveragePercent', c.coverage_percent)),
      array_agg(c.id), p_query)
    from (
      select c.*, c.cell_row || '-' || c.cell_column as id
      from imaging.request_area a, imaging.cells_of(a.area, v_size) c
      where a.request_id = p_id and (c.cell_row, c.cell_column) > (v_after[1], v_after[2])
      order by c.cell_row, c.cell_column
      limit imaging.page_size(p_query) + 1) c);
end $$;
comment on function imaging.api_request_cells is 'GET /v1/requests/{id}/cells';

create or replace function imaging.find_cells(p_query jsonb) returns table (id text, outline geometry, document json)
language plpgsql stable set search_path from current set plan_cache_mode = force_custom_plan as $$
declare
  v_size  constant double precision := (select g.cell_size_degrees from imaging.grid g);
  v_after constant integer[] := imaging.cell_after(p_query);
  v_least constant double precision := (p_query ->> 'minImportance')::double precision;
  v_boxes constant geometry[] := imaging.read_bbox(p_query ->> 'bbox');
  v_south constant integer := floor((st_ymin(v_boxes[1]) + 90) / v_size);
  v_north constant integer := floor((st_ymax(v_boxes[1]) + 90) / v_size);
  v_west  constant integer := floor((st_xmin(v_boxes[1]) + 180) / v_size);
  v_east  constant integer := floor((st_xmax(v_boxes[cardinality(v_boxes)]) + 180) / v_size);
begin
  return query
  select c.cell_row || '-' || c.cell_column, c.outline::geometry, json_build_object(
    'id', c.cell_row || '-' || c.cell_column, 'bbox', imaging.cell_bbox(c.outline),
    'importance', c.importance, 'requestCount', c.request_count)
  from imaging.priority_map c
  where (c.cell_row, c.cell_column) > (v_after[1], v_after[2])
    and (v_least is null or c.importance >= v_least)
    and (v_boxes is null or c.cell_row between v_south and v_north and case cardinality(v_boxes)
      when 1 then c.cell_column between v_west and v_east
      else c.cell_column >= v_west or c.cell_column <= v_east
    end)
  order by c.cell_row, c.cell_column
  limit imaging.page_size(p_query) + 1;
end $$;
comment on function imaging.find_cells is 'A page of the priority map, row by row from the south-west.';

create or replace function imaging.api_cells(p_query jsonb) returns json
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  return (
    select imaging.page(array_agg(c.document), array_agg(c.id), p_query)
    from imaging.find_cells(p_query) c);
end $$;
comment on function imaging.api_cells is 'GET /v1/cells';

drop function imaging.api_priority_map;
create or replace function imaging.api_priority_map(p_query jsonb) returns table (features json, next text)
language plpgsql stable security definer set search_path from current set jit = off as $$
begin
  return query
  select page.*
  from (
    select array_agg(json_build_object(
             'type', 'Feature', 'id', c.id, 'properties', c.document, 'geometry', imaging.geojson(c.outline))),
           array_agg(c.id)
    from imaging.find_cells(p_query) c) found (features, keys),
    imaging.map_page(found.features, found.keys, p_query) page;
end $$;
comment on function imaging.api_priority_map is 'GET /v1/cells/priority-map';

create or replace function imaging.api_grid_settings() returns json
language sql stable security definer set search_path from current
return (
  select json_build_object(
    'cellSizeDegrees', s.cell_size_degrees, 'builtCellSizeDegrees', g.cell_size_degrees,
    'builtAt', core.iso(g.built_at))
  from imaging.settings s, imaging.grid g);
comment on function imaging.api_grid_settings is 'GET /v1/grid/settings';

create or replace function imaging.api_set_grid_settings(p_body jsonb) returns json
language plpgsql security definer set search_path from current as $$
begin
  update imaging.settings set cell_size_degrees = (p_body ->> 'cellSizeDegrees')::double precision;
  return imaging.api_grid_settings();
exception when check_violation or not_null_violation then
  perform imaging.refuse('cellSizeDegrees', 'must be from 0.25 to 90');
  return null;
end $$;
comment on function imaging.api_set_grid_settings is 'PUT /v1/grid/settings';

create or replace function imaging.api_rebuild_grid() returns json
language plpgsql security definer set search_path from current as $$
begin
  perform imaging.rebuild_grid();
  return imaging.api_grid_settings();
end $$;
comment on function imaging.api_rebuild_grid is 'POST /v1/grid/rebuild';

revoke all on all routines in schema imaging from public;
grant execute on function
  imaging.api_request_cells, imaging.api_cells, imaging.api_priority_map,
  imaging.api_grid_settings, imaging.api_set_grid_settings, imaging.api_rebuild_grid
to tgu_bridge;

commit;
