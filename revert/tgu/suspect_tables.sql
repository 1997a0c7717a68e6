begin;

drop table tgu.suspect_reply;

commit;
