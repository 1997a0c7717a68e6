begin;

drop table tgu.closed_claim;

commit;
