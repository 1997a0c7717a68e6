begin;
call imaging.find_postgis();

select 'imaging.sinc(double precision)'::regprocedure;
select 'imaging.km2_under_edge(double precision, double precision, double precision)'::regprocedure;
select 'imaging.measure(geometry)'::regprocedure;
select 'imaging.area_km2(geometry)'::regprocedure;
select 'imaging.overlap(geometry, geometry)'::regprocedure;
select 'imaging.is_sliver(geometry)'::regprocedure;
select 'imaging.clip_in_halves(geometry)'::regprocedure;
select 'imaging.precut(geometry)'::regprocedure;
select 'imaging.tiles_of(geometry)'::regprocedure;

rollback;
