select 'ops.watch_transactions()'::regprocedure;
select 'ops.end_transaction(integer, text)'::regprocedure;
select 'ops.report_consumer(text, text, text, text[], bigint[], text)'::regprocedure;
select 'ops.report_lost_messages(text, integer, bigint, bigint)'::regprocedure;
select pid, login, age from ops.long_transaction where false;
select role, cause from ops.stuck_consumer where false;
