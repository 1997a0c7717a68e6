select 'core.waiting_keys(text, text[])'::regprocedure;
select 'core.store_waiting_messages(text, text, integer[], bigint[], bytea[], bytea[], text[])'::regprocedure;
select 'core.claim_waiting_messages(text, integer)'::regprocedure;
select 'core.settle_waiting_messages(bigint[], bigint[])'::regprocedure;
