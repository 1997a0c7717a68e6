-- The priority map. Requests share no row of it and no lock with a rebuild, so creating one waits for nothing.
-- A request that is created during a rebuild lands on the old grid. Until the tick moves it, the map calculates
-- its cells.
begin;
call imaging.find_postgis();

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

-- Clipping to a box is twice as fast as an intersection, but goes wrong where a vertex lies on the box. So each cell is
-- shrunk by an odd few micrometres. Each "offset 0" keeps the planner from copying a costly expression.
create or replace function imaging.cells_under(p_tile geometry, p_size double precision)
returns table (cell_row integer, cell_column integer, share double precision)
language sql immutable parallel safe rows 2
begin atomic
  select c.y, c.x, c.share
  from (
    select y, x, case
      when st_containsproperly(p_tile, cell.inside) then 1
      else (select m.km2 from imaging.measure(st_clipbybox2d(p_tile, cell.inside)) m)
        / nullif(imaging.box_km2(cell.box), 0)
    end as share
    from (
      select generate_series(
        floor((st_ymin(p_tile) + 90) / p_size)::integer, ceil((st_ymax(p_tile) + 90) / p_size)::integer - 1) as y
    ) cell_rows
    cross join (
      select generate_series(
        floor((st_xmin(p_tile) + 180) / p_size)::integer, ceil((st_xmax(p_tile) + 180) / p_size)::integer - 1) as x
    ) cell_columns
    cross join lateral (
      select inside, box3d(inside) as box
      from (select st_expand(imaging.cell_outline(y, x, p_size), -1.2345e-11, -2.3456e-11) offset 0) cell (inside)
      offset 0) cell
    offset 0) c
  where c.share > 1e-13;
end;
comment on function imaging.cells_under is 'The cells that a tile lies in, with the share of each that it takes up.';

create or replace function imaging.cells_of(p_area geometry, p_size double precision)
returns table (cell_row integer, cell_column integer, coverage_percent double precision)
language sql immutable rows 4
begin atomic
  select c.cell_row, c.cell_column, least(100 * sum(c.share), 100)
  from imaging.tiles_of(p_area) t, imaging.cells_under(t.shape, p_size) c
  group by c.cell_row, c.cell_column;
end;
comment on function imaging.cells_of is 'The cells that an area lies in, with the percent of each that it takes up.';

create or replace function imaging.cells_on(p_request_ids uuid[], p_grid imaging.grid)
returns setof imaging.request_cell
language sql stable rows 4
begin atomic
  select t.request_id, (p_grid).generation, c.cell_row, c.cell_column, least(100 * sum(c.share), 100)
  from imaging.area_tile t, imaging.cells_under(t.shape, (p_grid).cell_size_degrees) c
  where t.request_id = any (p_request_ids)
  group by c.cell_row, c.cell_column, t.request_id;
end;
comment on function imaging.cells_on is 'The cells of requests on a grid, from their stored tiles.';

drop function imaging.place_on_grid, imaging.fill_grid, imaging.grid_lock;

create or replace function imaging.place_on_grid(p_request_id uuid) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  v_grid constant imaging.grid := (select g from imaging.grid g);
begin
  if not exists (select from imaging.request_cell c where c.request_id = p_request_id) then
    insert into imaging.request_cell select * from imaging.cells_on(array[p_request_id], v_grid);
  end if;
end $$;
comment on function imaging.place_on_grid is 'Gives a new or reopened request its cells, unless it has some.';

create or replace function imaging.cells_to_come() returns setof imaging.request_cell
language plpgsql stable security definer rows 4 set search_path from current set jit = off set enable_seqscan = off
as $$
declare
  v_grid constant imaging.grid := (select g from imaging.grid g);
  v_late constant uuid[] := array(
    select stale.request_id
    from (select distinct c.request_id from imaging.request_cell c where c.generation < v_grid.generation) stale
    where not exists (
      select from imaging.request_cell c where c.request_id = stale.request_id and c.generation = v_grid.generation));
begin
  if v_late <> '{}' then
    return query select * from imaging.cells_on(v_late, v_grid);
  end if;
end $$;
comment on function imaging.cells_to_come is
  'The cells, on the grid in force, of requests that a rebuild did not see and that are still on an earlier grid.';

create or replace function imaging.follow_grid(p_limit integer) returns void
language plpgsql as $$
declare
  v_grid constant imaging.grid := (select g from imaging.grid g);
  v_late constant uuid[] := array(
    select r.request_id from imaging.request r
    where r.request_id = any (array(
      select c.request_id from imaging.request_cell c where c.generation < v_grid.generation))
    limit p_limit
    for no key update skip locked);
begin
  if v_late <> '{}' then
    insert into imaging.request_cell select * from imaging.cells_on(v_late, v_grid) on conflict do nothing;
    delete from imaging.request_cell c
    where c.ctid = any (array(
      select stale.ctid from imaging.request_cell stale
      where stale.request_id = any (v_late) and stale.generation < v_grid.generation
      for update skip locked));
  end if;
end $$;
comment on function imaging.follow_grid is 'Moves the requests that a rebuild did not see to the grid in force.';

create or replace function imaging.rebuild_grid() returns imaging.grid
language plpgsql security definer set search_path from current set jit = off set work_mem = '64MB' as $$
declare
  v_grid imaging.grid;
  v_live uuid[];
begin
  if not pg_try_advisory_xact_lock(hashtextextended('imaging.grid rebuild', 0)) then
    perform core.refuse('TG409', 'the grid is already being rebuilt', 'Wait for that rebuild to end.');
  end if;

  update imaging.grid g
  set generation = g.generation + 1, cell_size_degrees = s.cell_size_degrees, built_at = core.now()
  from imaging.settings s
  returning g.* into v_grid;

  -- A cell that is locked is being deleted by the tick.
  -- Cells of a request without tiles stay, since it may be reopening and count on them.
  delete from imaging.request_cell c
  where c.ctid = any (array(
    select old.ctid from imaging.request_cell old
    where exists (select from imaging.area_tile t where t.request_id = old.request_id)
    for update of old skip locked));
  v_live := array(select r.request_id from imaging.request r where not r.released);
  insert into imaging.request_cell select * from imaging.cells_on(v_live, v_grid);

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
  from (select * from imaging.request_cell union all select * from imaging.cells_to_come()) c
  join imaging.request r using (request_id)
  where r.status in ('ACCEPTED', 'ACTIVE') and c.generation = (select g.generation from imaging.grid g)
  group by c.cell_row, c.cell_column) c;
comment on view imaging.priority_map is
  'Each cell that open requests lie in, with the sum of their importance times their share of it. It is not progress.';

revoke all on all routines in schema imaging from public;
grant select on imaging.priority_map to tgu_reader;
grant execute on function imaging.cell_outline, imaging.cells_to_come to tgu_reader;
grant execute on function imaging.rebuild_grid to tgu_operator;

commit;
