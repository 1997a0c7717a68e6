begin;
call imaging.find_postgis();

select 'imaging.cell_after(jsonb)'::regprocedure;
select 'imaging.cell_bbox(box3d)'::regprocedure;
select 'imaging.api_request_cells(uuid, jsonb)'::regprocedure;
select 'imaging.find_cells(jsonb)'::regprocedure;
select 'imaging.api_cells(jsonb)'::regprocedure;
select 'imaging.api_priority_map(jsonb)'::regprocedure;
select 'imaging.api_grid_settings()'::regprocedure;
select 'imaging.api_set_grid_settings(jsonb)'::regprocedure;
select 'imaging.api_rebuild_grid()'::regprocedure;

rollback;
