begin;
call imaging.find_postgis();

select 'imaging.extent_of(geometry)'::regprocedure;
select 'imaging.import_requests(jsonb, jsonb)'::regprocedure;

rollback;
