select 'imaging.limits_with(boolean, imaging.request, imaging.route)'::regprocedure;
select 'imaging.hit'::regtype;
select 'imaging.subtract(imaging.hit[])'::regprocedure;
select 'imaging.remaining_after(imaging.request, double precision, integer)'::regprocedure;
select 'imaging.credit(imaging.hit[])'::regprocedure;
select 'imaging.route_outcome'::regtype;
select 'imaging.match_routes(imaging.route[])'::regprocedure;
