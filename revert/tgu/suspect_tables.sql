begin;

drop table tgu.pending_confirmation, tgu.suspect_reply;

commit;
