begin;

drop function imaging.read_area;
drop function imaging.parse_polygons;
drop function imaging.geojson_polygons;
drop function imaging.require_wgs84;

commit;
