begin;

drop function imaging.match_routes;
drop type imaging.route_outcome;
drop function imaging.km2_at_most;
drop function imaging.credit;
drop function imaging.remaining_after;
drop function imaging.subtract;
drop function imaging.cut_tiles;
drop type imaging.hit;
drop function imaging.tiles_met;
drop function imaging.limits_with;

commit;
