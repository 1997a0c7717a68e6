begin;

delete from core.flag f where f.kind = 'MESSAGES_LOST';

drop function ops.report_lost_messages;
drop view ops.stuck_consumer;
drop function ops.report_consumer;
drop function ops.end_transaction;
drop function ops.record_end_of_transaction;
drop view ops.long_transaction;
drop function ops.watch_transactions;
drop view ops.locking_transaction;

commit;
