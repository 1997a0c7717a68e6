begin;

drop table ops.consumer_position;
drop table ops.open_transaction;

commit;
