select 'ops.attention_kind'::regtype;
select 'ops.findings()'::regprocedure;
select 'ops.attention'::regclass;
