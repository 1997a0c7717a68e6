begin;

drop function imaging.parse_features;
drop function imaging.feature_label;
drop function imaging.wkt_geometry;
drop function imaging.require_small_gap;
drop function imaging.lenient_json;
drop function imaging.geojson_geometry;
drop function imaging.geojson_crs;
drop function imaging.require_lon_lat;

commit;
