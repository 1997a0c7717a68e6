-- The priority map. Requests share no row of it, so creating one waits for no other.
begin;
call imaging.find_postgis();

select imaging.follow_grid(2147483647);
drop function imaging.place_on_grid, imaging.follow_grid;

create or replace function imaging.cell_outline(p_row integer, p_column integer, p_size double precision)
returns geometry
language sql immutable parallel safe
return st_makeenvelope(p_column * p_size - 180, p_row * p_size - 90,
  least((p_column + 1) * p_size - 180, 180), least((p_row + 1) * p_size - 90, 90), 4326);
comment on function imaging.cell_outline is 'The rectangle of a grid cell.';

create or replace function imaging.box_km2(p_box box3d) returns double precision
language sql immutable parallel safe
return imaging.km2_under_edge(radians(st_xmax(p_box) - st_xmin(p_box)), radians(st_ymax(p_box)), 0)
  - imaging.km2_under_edge(radians(st_xmax(p_box) - st_xmin(p_box)), radians(st_ymin(p_box)), 0);

-- Each "offset 0" keeps the planner from copying a costly expression to every place that uses it.
create or replace function imaging.cells_of(p_area geometry, p_size double precision)
returns table (cell_row integer, cell_column integer, coverage_percent double precision)
language sql immutable rows 4
begin atomic
  select share.y, share.x, least(100 * sum(share.part), 100)
  from (
    select y, x, case
      when t.south = t.north and t.west = t.east then (select m.km2 from imaging.measure(t.shape) m) / cell.km2
      when st_containsproperly(t.shape, cell.outline) then 1
      when st_intersects(t.shape, cell.outline) then (
        select m.km2 from imaging.measure(st_collectionextract(st_intersection(t.shape, cell.outline), 3)) m) / cell.km2
    end as part
    from (
      select t.shape,
             floor((st_ymin(t.shape) + 90) / p_size)::integer, ceil((st_ymax(t.shape) + 90) / p_size)::integer - 1,
             floor((st_xmin(t.shape) + 180) / p_size)::integer, ceil((st_xmax(t.shape) + 180) / p_size)::integer - 1
      from imaging.tiles_of(p_area) t
      offset 0) t (shape, south, north, west, east)
    cross join lateral (select generate_series(t.south, t.north) as y) cell_rows
    cross join lateral (select generate_series(t.west, t.east) as x) cell_columns
    cross join lateral (
      select o.outline, nullif(imaging.box_km2(o.outline), 0) as km2
      from (select imaging.cell_outline(y, x, p_size) as outline offset 0) o
      offset 0) cell
    offset 0) share
  where share.part > 1e-13
  group by share.y, share.x;
end;
comment on function imaging.cells_of is 'The cells that an area lies in, with the share of each that it takes up.';

create or replace function imaging.grid_lock(p_purpose text) returns bigint
language sql immutable
return hashtextextended('imaging.grid ' || p_purpose, 0);
comment on function imaging.grid_lock is
  'Advisory keys: "rebuild" admits one rebuild; "switch" is shared by new requests and taken whole as a rebuild ends.';

create or replace function imaging.place_on_grid(p_request_id uuid, p_area geometry) returns void
language plpgsql set plan_cache_mode = force_generic_plan set enable_hashagg = off as $$
begin
  perform pg_advisory_xact_lock_shared(imaging.grid_lock('switch'));
  insert into imaging.request_cell (request_id, generation, cell_row, cell_column, coverage_percent)
  select p_request_id, g.generation, c.cell_row, c.cell_column, c.coverage_percent
  from imaging.grid g, imaging.cells_of(p_area, g.cell_size_degrees) c;
end $$;

create or replace function imaging.fill_grid(p_grid imaging.grid) returns void
language plpgsql set enable_hashagg = off as $$
begin
  insert into imaging.request_cell (request_id, generation, cell_row, cell_column, coverage_percent)
  select a.request_id, p_grid.generation, c.cell_row, c.cell_column, c.coverage_percent
  from (
    select r.request_id from imaging.request r where r.status in ('ACCEPTED', 'ACTIVE')
    except
    select placed.request_id from imaging.request_cell placed where placed.generation = p_grid.generation) missing
  join imaging.request_area a using (request_id)
  cross join imaging.cells_of(a.area, p_grid.cell_size_degrees) c;
end $$;
comment on function imaging.fill_grid is 'Places each open request that a generation of the grid still lacks.';

create or replace function imaging.rebuild_grid() returns imaging.grid
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_grid imaging.grid;
begin
  if not pg_try_advisory_xact_lock(imaging.grid_lock('rebuild')) then
    perform core.refuse('TG409', 'the grid is already being rebuilt', 'Wait for that rebuild to end.');
  end if;

  update imaging.grid g
  set generation = g.generation + 1, cell_size_degrees = s.cell_size_degrees, built_at = core.now()
  from imaging.settings s
  returning g.* into v_grid;

  -- The long part holds nobody up. New requests wait only while the few that came meanwhile are placed.
  delete from imaging.request_cell c
  where c.ctid = any (array(select old.ctid from imaging.request_cell old for update skip locked));
  perform imaging.fill_grid(v_grid);
  perform pg_advisory_xact_lock(imaging.grid_lock('switch'));
  perform imaging.fill_grid(v_grid);

  perform core.record_action('rebuild_grid', 'imaging.grid', format('cells of %s°', v_grid.cell_size_degrees));
  return v_grid;
end $$;
comment on function imaging.rebuild_grid is
  'Lays the open requests on a grid of the set cell size. Readers see the old grid until it commits.';

create or replace view imaging.priority_map as
select c.cell_row, c.cell_column, c.importance, c.request_count,
       imaging.cell_outline(c.cell_row, c.cell_column, (select g.cell_size_degrees from imaging.grid g))
         ::geometry(Polygon, 4326) as outline
from (
  select c.cell_row, c.cell_column, sum(r.importance * c.coverage_percent) / 100 as importance,
         count(*) as request_count
  from imaging.request_cell c
  join imaging.request r using (request_id)
  where r.status in ('ACCEPTED', 'ACTIVE') and c.generation = (select g.generation from imaging.grid g)
  group by c.cell_row, c.cell_column) c;
comment on view imaging.priority_map is
  'Each cell that open requests lie in, with the sum of their importance times their share of it. It is not progress.';

drop function imaging.cells_to_come, imaging.cells_on, imaging.cells_under;

revoke all on all routines in schema imaging from public;
grant select on imaging.priority_map to tgu_reader;
grant execute on function imaging.cell_outline to tgu_reader;
grant execute on function imaging.rebuild_grid to tgu_operator;

commit;
