select 'imaging.require_wgs84(text, text)'::regprocedure;
select 'imaging.geojson_polygons(jsonb, text, integer)'::regprocedure;
select 'imaging.parse_polygons(text, text)'::regprocedure;
select 'imaging.read_area(text, text, boolean)'::regprocedure;
select 'imaging.read_footprint(text, text, text)'::regprocedure;
