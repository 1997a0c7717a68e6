begin;

drop function imaging.api_rebuild_grid;
drop function imaging.api_set_grid_settings;
drop function imaging.api_grid_settings;
drop function imaging.api_priority_map;
drop function imaging.api_cells;
drop function imaging.find_cells;
drop function imaging.api_request_cells;
drop function imaging.cell_bbox;
drop function imaging.cell_after;

commit;
