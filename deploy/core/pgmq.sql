-- pgmq as found, else as the extension, else from the SQL that its Python package ships (:pgmq_sql).
-- A comment records which, so that a revert spares an install that is not ours.
begin;

select to_regclass('pgmq.meta') is not null as present,
       exists (select from pg_available_extensions where name = 'pgmq') as available
\gset pgmq_

\if :pgmq_present
\elif :pgmq_available
  create extension pgmq;
  comment on extension pgmq is 'installed by tgu';
\else
  \i :pgmq_sql
  comment on schema pgmq is 'installed by tgu';
  revoke all on all routines in schema pgmq from public;
\endif

commit;
