begin;
call imaging.find_postgis();

select 'imaging.unite_crowded(geometry[], text)'::regprocedure;
select 'imaging.unite_features(geometry[], text[], text, boolean, boolean, boolean)'::regprocedure;
select 'imaging.require_marks_inside(geometry, geometry[], text[], text)'::regprocedure;
select 'imaging.read_area(text, text, boolean, boolean)'::regprocedure;
select 'imaging.read_footprint(text, text, text)'::regprocedure;

rollback;
