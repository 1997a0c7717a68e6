begin;
call imaging.find_postgis();

select 'imaging.geojson(geometry)'::regprocedure;
select 'imaging.request_document(imaging.request)'::regprocedure;
select 'imaging.page_size(jsonb)'::regprocedure;
select 'imaging.page(json[], text[], jsonb)'::regprocedure;
select 'imaging.as_map(json)'::regprocedure;
select 'imaging.read_bbox(text)'::regprocedure;
select 'imaging.refuse_in_wire_names(text, text, text, jsonb)'::regprocedure;

rollback;
