begin;
call imaging.find_postgis();

select 'imaging.edges_of(geometry)'::regprocedure;
select 'imaging.has_short_edges(geometry)'::regprocedure;
select 'imaging.geodesic_parts(double precision, double precision, double precision)'::regprocedure;
select 'imaging.geodesic_vertices(float8, float8, float8, float8, integer)'::regprocedure;
select 'imaging.along_geodesics(geometry, text)'::regprocedure;
select 'imaging.crowded_pairs(geometry)'::regprocedure;
select 'imaging.is_crowded(geometry, integer)'::regprocedure;
select 'imaging.refuse_if_crowded(boolean, text)'::regprocedure;
select 'imaging.place_text(geometry)'::regprocedure;
select 'imaging.require_order(geometry, text)'::regprocedure;

rollback;
