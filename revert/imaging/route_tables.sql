begin;

drop table imaging.request_route_match;
drop table imaging.route;

commit;
