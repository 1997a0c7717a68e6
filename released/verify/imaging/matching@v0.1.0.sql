begin;
call imaging.find_postgis();

select 'imaging.limits_with(boolean, imaging.request, imaging.route)'::regprocedure;
select 'imaging.tiles_met(geometry)'::regprocedure;
select 'imaging.hit'::regtype;
select 'imaging.cut_tiles(imaging.hit[])'::regprocedure;
select 'imaging.subtract(imaging.hit[])'::regprocedure;
select 'imaging.remaining_after(imaging.request, double precision, integer)'::regprocedure;
select 'imaging.credit(imaging.hit[])'::regprocedure;
select 'imaging.km2_at_most(geometry)'::regprocedure;
select 'imaging.route_outcome'::regtype;
select 'imaging.match_routes(imaging.route[])'::regprocedure;

rollback;
