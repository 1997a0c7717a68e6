begin;
select plan(2);
set local jit = off;
select setseed(0.3);

-- Scribbles on a lattice of half degrees, so that vertices and edges often lie on the borders of cells.
create temp table area as
select n, case n % 3 when 0 then st_difference(st_makeenvelope(-0.5, -1, 7, 6, 4326), shape) else shape end as shape
from generate_series(1, 150) n,
  lateral (
    select st_makeline(st_point(round(random() * 8) / 2, round(random() * 8) / 2, 4326)) as line
    from generate_series(1, 4 + n % 8)) scribble,
  st_collectionextract(st_makevalid(st_makepolygon(st_addpoint(line, st_startpoint(line)))), 3) shape;

create temp table plain as
select a.n, cell_row, cell_column, 100 * km2 / imaging.area_km2(outline) as percent
from area a, generate_series(89, 96) cell_row, generate_series(179, 187) cell_column,
  imaging.cell_outline(cell_row, cell_column, 1) outline,
  imaging.area_km2(st_collectionextract(st_intersection(a.shape, outline), 3)) km2
where km2 > 1e-6;

select cmp_ok(count(*), '>', 3000::bigint, 'there is plenty to compare') from plain;
select is_empty($$
  select * from plain p
  full join (select a.n, c.* from area a, imaging.cells_of(a.shape, 1) c) c using (n, cell_row, cell_column)
  where abs(coalesce(p.percent, 0) - coalesce(c.coverage_percent, 0)) > 1e-6$$, 'each cell has its true share');

select * from finish();
rollback;
