begin;

drop function imaging.require_order;
drop function imaging.place_text;
drop function imaging.refuse_if_crowded;
drop function imaging.is_crowded;
drop function imaging.crowded_pairs;
drop function imaging.along_geodesics;
drop function imaging.geodesic_vertices;
drop function imaging.geodesic_parts;
drop function imaging.has_short_edges;
drop function imaging.edges_of;

commit;
