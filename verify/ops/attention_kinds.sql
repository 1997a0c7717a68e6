select 'ops.attention_kind'::regtype;
