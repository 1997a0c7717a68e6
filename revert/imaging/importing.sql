begin;

drop function imaging.import_requests;
drop function imaging.extent_of;

commit;
