begin;

drop table imaging.request_cell;
drop table imaging.grid;

commit;
