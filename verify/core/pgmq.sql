select 'pgmq.create(text)'::regprocedure;
select 'pgmq.send_batch(text, jsonb[])'::regprocedure;
select 'pgmq.read(text, integer, integer, jsonb)'::regprocedure;
select 'pgmq.set_vt(text, bigint[], integer)'::regprocedure;
select 'pgmq.delete(text, bigint[])'::regprocedure;
