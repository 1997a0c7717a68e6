begin;

drop function imaging.advance_requests;
drop function imaging.settle;
drop function imaging.announce;
drop function imaging.lock_requests;
drop function imaging.takes_routes;
drop function imaging.status_of;

commit;
