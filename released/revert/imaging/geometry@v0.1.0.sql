begin;

drop function imaging.tiles_of;
drop function imaging.is_sliver;
drop function imaging.overlap;
drop function imaging.area_km2;
drop function imaging.measure;
drop function imaging.km2_under_edge;
drop function imaging.sinc;

commit;
