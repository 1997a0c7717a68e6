begin;
call imaging.find_postgis();

select 'imaging.unwrap(geometry)'::regprocedure;
select 'imaging.close_over_pole(geometry)'::regprocedure;
select 'imaging.fill_ring(geometry, text, boolean)'::regprocedure;
select 'imaging.closed_ring(geometry, text, boolean)'::regprocedure;
select 'imaging.is_box(geometry)'::regprocedure;
select 'imaging.require_one_reading(geometry, geometry, text, boolean)'::regprocedure;
select 'imaging.fold_onto_map(geometry)'::regprocedure;
select 'imaging.ring_region(geometry, text, boolean, boolean, boolean)'::regprocedure;
select 'imaging.is_plain(geometry, boolean)'::regprocedure;
select 'imaging.polygon_region(geometry, text, boolean, boolean)'::regprocedure;

rollback;
