begin;

drop view imaging.priority_map;
drop function imaging.rebuild_grid;
drop function imaging.fill_grid;
drop function imaging.place_on_grid;
drop function imaging.grid_lock;
drop function imaging.cells_of;
drop function imaging.box_km2;
drop function imaging.cell_outline;

commit;
