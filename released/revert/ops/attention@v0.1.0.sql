begin;

drop view ops.attention;
drop function ops.findings;
drop type ops.attention_kind;

commit;
