begin;

drop function imaging.refuse_in_wire_names;
drop function imaging.read_bbox;
drop function imaging.as_map;
drop function imaging.page;
drop function imaging.page_size;
drop function imaging.request_document;
drop function imaging.geojson;

commit;
