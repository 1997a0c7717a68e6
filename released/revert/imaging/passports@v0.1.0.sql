begin;

drop function imaging.apply_routes;
drop function imaging.try_routes;
drop function imaging.apply_route;
drop function imaging.read_passport;
drop type imaging.passport;

commit;
