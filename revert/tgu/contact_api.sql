begin;

drop function tgu.find_contacts;

commit;
