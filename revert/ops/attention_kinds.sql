-- An enum cannot lose a label, so the released scripts make the type again, and all that uses it.
alter type ops.attention_kind rename to attention_kind_reverted;
\ir ../../released/deploy/ops/attention@v0.1.0.sql
\ir ../../released/deploy/ops/metrics@v0.1.0.sql
drop type ops.attention_kind_reverted;
