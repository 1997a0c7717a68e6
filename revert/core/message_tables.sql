begin;

drop table core.dead_letter;
drop table core.outbox;

commit;
