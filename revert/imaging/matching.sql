begin;

drop function imaging.match_routes;
drop type imaging.route_outcome;
drop function imaging.credit;
drop function imaging.remaining_after;
drop function imaging.subtract;
drop type imaging.hit;
drop function imaging.limits_with;

commit;
