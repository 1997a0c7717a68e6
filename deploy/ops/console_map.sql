-- The console's map. The answer's size follows the screen, not the number of requests.
begin;
call imaging.find_postgis();

drop function if exists ops.console_map(text, text, integer);

create or replace function ops.console_path(p_shape geometry, p_pixel double precision) returns text
language sql immutable
return nullif(st_assvg(st_simplify(p_shape, p_pixel / 2, true), 0, greatest(ceil(1 - log(p_pixel)), 0)::integer), '');
comment on function ops.console_path is 'A shape as an SVG path, no finer than a pixel of this many degrees needs.';

create or replace function ops.console_bbox(p_area geometry) returns double precision[]
language sql immutable
begin atomic
  select imaging.cell_bbox(way.extent)
  from (
    select turn, st_extent(st_translate(part.geom, case when st_xmin(part.geom) < 0 then turn else 0 end, 0))::box3d
    from (values (0), (360)) turns (turn), st_dump(p_area) part
    group by turn) way (turn, extent)
  order by round(st_xmax(way.extent) - st_xmin(way.extent)), way.turn
  limit 1;
end;
comment on function ops.console_bbox is 'West, south, east, north, the short way round: east may be past 180.';

create or replace function ops.console_outline(p_area geometry) returns geometry
language sql immutable
return case when st_xmin(p_area) = -180 and st_xmax(p_area) = 180 then
  st_linemerge(st_difference(st_boundary(p_area), st_boundary(st_makeenvelope(-180, -90, 180, 90, 4326)))) end;
comment on function ops.console_outline is
  'The edge of an area that is cut at the antimeridian, without the cut. Null for any other.';

create or replace function ops.console_spots(p_area geometry, p_pixel double precision) returns json
language sql immutable
return to_json(array(
  select distinct on (st_snaptogrid(spot, 15 * p_pixel)) json_build_array(st_x(spot), st_y(spot), breadth::real)
  from st_dump(p_area) part, st_pointonsurface(part.geom) spot,
    -- A polar cap is a sliver along the map's edge, so it counts as too narrow at any scale.
    lateral (select case when st_ymax(part.geom) = 90 or st_ymin(part.geom) = -90 then 0
      else least(st_xmax(part.geom) - st_xmin(part.geom), st_ymax(part.geom) - st_ymin(part.geom)) end) b (breadth)
  where breadth < 50 * p_pixel
  order by st_snaptogrid(spot, 15 * p_pixel), breadth));
comment on function ops.console_spots is
  'The parts of an area that may need a marker, each as longitude, latitude and breadth. Neighbours share one.';

create or replace function ops.console_cells(p_boxes geometry[], p_merged integer) returns json
language plpgsql stable set search_path from current set plan_cache_mode = force_custom_plan as $$
declare
  v_side  constant double precision := p_merged * (select g.cell_size_degrees from imaging.grid g);
  v_south constant integer := p_merged * floor((st_ymin(p_boxes[1]) + 90) / v_side);
  v_north constant integer := p_merged * ceil((st_ymax(p_boxes[1]) + 90) / v_side);
  v_west  constant integer := p_merged * floor((st_xmin(p_boxes[1]) + 180) / v_side);
  v_east  constant integer := p_merged * ceil((st_xmax(p_boxes[cardinality(p_boxes)]) + 180) / v_side);
begin
  return to_json(array(
    select json_build_array(
      c.cell_column / p_merged * v_side - 180, c.cell_row / p_merged * v_side - 90, max(c.importance)::real)
    from imaging.priority_map c
    where c.cell_row >= v_south and c.cell_row < v_north and case cardinality(p_boxes)
      when 1 then c.cell_column >= v_west and c.cell_column < v_east
      else c.cell_column >= v_west or c.cell_column < v_east
    end
    group by c.cell_row / p_merged, c.cell_column / p_merged));
end $$;
comment on function ops.console_cells is
  'The priority map in squares of this many cells a side, each as its west, its south and its highest importance.';

create or replace function ops.console_map(p_bbox text, p_search text, p_selected uuid, p_limit integer) returns json
language plpgsql stable security definer
set search_path from current set plan_cache_mode = force_custom_plan set jit = off as $$
declare
  v_boxes   constant geometry[] := imaging.read_bbox(p_bbox);
  v_width   constant double precision := greatest((select sum(st_xmax(b) - st_xmin(b)) from unnest(v_boxes) b), 1e-3);
  v_pixel   constant double precision := v_width / 1500;
  v_cell    constant double precision := (select g.cell_size_degrees from imaging.grid g);
  v_merged  constant integer := ceil(v_width / v_cell / 180);
  v_since   constant timestamptz := core.now() - (select s.late_passport_window from imaging.settings s);
  v_world   constant boolean := st_area(v_boxes[1]) = 360 * 180;
  v_matches uuid[];
  v_in_view uuid[];
  v_sent    uuid[];
begin
  if p_search <> '' then
    v_matches := array(
      select r.request_id from imaging.request r
      where r.status <> 'DELETED'
        and strpos(lower(concat_ws(e'\n', r.name, r.request_id, r.customer, r.reference)), lower(p_search)) > 0);
  end if;

  v_in_view := array(
    select r.request_id
    from imaging.request r
    left join imaging.request_area a using (request_id)
    where (v_world or st_intersects(v_boxes[1], a.area) or st_intersects(v_boxes[2], a.area))
      and case p_search
        when '' then r.status <= 'ACTIVE' or r.status <> 'DELETED' and coalesce(r.completed_at, r.ends_at) >= v_since
        else r.request_id = any (v_matches)
      end
    order by p_search <> '' and (lower(p_search) in (lower(r.name), lower(r.reference))) is not true,
      r.status > 'ACTIVE', r.importance desc, r.area_km2 desc, r.request_id);

  v_sent := v_in_view[:p_limit];
  if p_selected is not null and p_selected <> all (v_sent) then
    v_sent := p_selected || v_sent;
  end if;

  return json_build_object(
    'now', core.iso(core.now()), 'total', cardinality(v_in_view), 'listed', least(cardinality(v_in_view), p_limit),
    'elsewhere', cardinality(v_matches) - cardinality(v_in_view),
    'cellDegrees', v_merged * v_cell, 'cells', ops.console_cells(v_boxes, v_merged),
    'topImportance', (select max(r.importance) from imaging.request r where r.status <= 'ACTIVE'),
    'requests', array(
      select json_build_object(
        'id', r.request_id, 'name', r.name, 'customer', r.customer, 'reference', r.reference, 'status', r.status,
        'surveyType', r.survey_type, 'importance', r.importance, 'coveredPercent', r.covered_percent,
        'areaKm2', r.area_km2, 'remainingKm2', r.remaining_km2, 'bbox', ops.console_bbox(a.area),
        'area', ops.console_path(a.area, v_pixel), 'outline', ops.console_path(ops.console_outline(a.area), v_pixel),
        'spots', ops.console_spots(a.area, v_pixel),
        'remaining', (
          select ops.console_path(st_collect(p.shape), v_pixel) from imaging.remaining_piece p
          where p.request_id = r.request_id))
      from unnest(v_sent) with ordinality f (request_id, place)
      join imaging.request r using (request_id)
      join imaging.request_area a using (request_id)
      order by f.place));
end $$;
comment on function ops.console_map is
  'The priority map and the most important requests in a box: the open ones, then those that ended within the '
  'late-passport window. A search also finds older ones, an exact name first. The selected one is always sent.';

revoke all on all routines in schema ops from public;
grant execute on function ops.console_map to tgu_bridge;

commit;
