begin;

drop function imaging.api_matches;
drop function imaging.api_request_map;
drop function imaging.api_requests;
drop function imaging.find_requests;
drop function imaging.api_change_request;
drop function imaging.api_create_request;
drop function imaging.api_request;

commit;
