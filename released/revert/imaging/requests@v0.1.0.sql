begin;

drop function imaging.delete_request;
drop function imaging.change_request;
drop function imaging.lock_request;
drop function imaging.require_request;
drop function imaging.create_request;
drop function imaging.checked_request;

commit;
