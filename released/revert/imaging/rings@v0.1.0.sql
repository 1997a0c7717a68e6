begin;

drop function imaging.polygon_region;
drop function imaging.is_plain;
drop function imaging.ring_region;
drop function imaging.fill_ring;
drop function imaging.close_over_pole;
drop function imaging.unwrap;

commit;
