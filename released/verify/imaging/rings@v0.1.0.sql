begin;
call imaging.find_postgis();

select 'imaging.unwrap(geometry)'::regprocedure;
select 'imaging.close_over_pole(geometry)'::regprocedure;
select 'imaging.fill_ring(geometry, text, boolean)'::regprocedure;
select 'imaging.ring_region(geometry, text, boolean)'::regprocedure;
select 'imaging.is_plain(geometry)'::regprocedure;
select 'imaging.polygon_region(geometry, text, boolean)'::regprocedure;

rollback;
