select 'ops.dead_letters(text, boolean, integer)'::regprocedure;
select 'ops.dead_letter(bigint)'::regprocedure;
select 'ops.take_for_replay(bigint, bytea, text)'::regprocedure;
