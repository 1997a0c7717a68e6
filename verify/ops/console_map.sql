begin;
call imaging.find_postgis();

select 'ops.console_path(geometry, double precision)'::regprocedure;
select 'ops.console_bbox(geometry)'::regprocedure;
select 'ops.console_cells(geometry[], integer)'::regprocedure;
select 'ops.console_outline(geometry)'::regprocedure;
select 'ops.console_spots(geometry, double precision)'::regprocedure;
select 'ops.console_map(text, text, uuid, integer)'::regprocedure;

rollback;
