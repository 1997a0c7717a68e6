begin;

drop function ops.console_map;
drop function ops.console_cells;
drop function ops.console_bbox;
drop function ops.console_path;

commit;
