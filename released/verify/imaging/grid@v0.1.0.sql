begin;
call imaging.find_postgis();

select 'imaging.cell_outline(integer, integer, double precision)'::regprocedure;
select 'imaging.box_km2(box3d)'::regprocedure;
select 'imaging.cells_of(geometry, double precision)'::regprocedure;
select 'imaging.grid_lock(text)'::regprocedure;
select 'imaging.place_on_grid(uuid, geometry)'::regprocedure;
select 'imaging.fill_grid(imaging.grid)'::regprocedure;
select 'imaging.rebuild_grid()'::regprocedure;
select 'imaging.priority_map'::regclass;

rollback;
