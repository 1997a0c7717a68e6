select 'imaging.passport'::regtype;
select 'imaging.read_passport(imaging.passport)'::regprocedure;
select 'imaging.apply_route(text, text, timestamptz, timestamptz, text, text, text, boolean, double precision, double precision, double precision, double precision, double precision)'::regprocedure;
select 'imaging.try_routes(integer[], imaging.route[])'::regprocedure;
select 'imaging.apply_routes(jsonb)'::regprocedure;
