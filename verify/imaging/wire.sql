select 'imaging.geojson'::regproc;
select 'imaging.request_document'::regproc;
select 'imaging.page'::regproc;
select 'imaging.map_page'::regproc;
select 'imaging.read_bbox'::regproc;
select 'imaging.refuse_in_wire_names'::regproc;
