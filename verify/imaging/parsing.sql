begin;
call imaging.find_postgis();

select 'imaging.require_lon_lat(text, text)'::regprocedure;
select 'imaging.geojson_crs(jsonb)'::regprocedure;
select 'imaging.geojson_geometry(jsonb, text, integer)'::regprocedure;
select 'imaging.lenient_json(text)'::regprocedure;
select 'imaging.require_small_gap(geometry, geometry, text)'::regprocedure;
select 'imaging.wkt_geometry(text, text, boolean)'::regprocedure;
select 'imaging.feature_label(jsonb, bigint)'::regprocedure;
select 'imaging.parse_features(text, text, boolean)'::regprocedure;

rollback;
