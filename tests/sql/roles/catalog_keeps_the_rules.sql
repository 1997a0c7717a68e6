begin;
select plan(7);

create temp view relation as
select c.*, c.oid::regclass::text as name from pg_class c
where c.relnamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops', 'pgmq') and c.relkind in ('r', 'p', 'v',
  'm');
create temp view routine as
select p.*, p.oid::regproc::text as name from pg_proc p
where p.pronamespace::regnamespace::text in ('core', 'tgu', 'imaging', 'ops');

select is_empty($$
  select name from routine where has_function_privilege('public', oid, 'execute')
  union all select name from relation
  where has_table_privilege('public', oid, 'select, insert, update, delete, truncate, references, trigger')
  union all select s from unnest('{core,tgu,imaging,ops}'::text[]) s where has_schema_privilege('public', s,
    'usage, create')$$,
  'PUBLIC gets nothing');
select set_eq($$
  select concat_ws(' ', role, privilege, name)
  from relation, unnest('{tgu_reader,tgu_operator,tgu_bridge}'::text[]) role,
    unnest('{insert,update,delete,truncate,references,trigger}'::text[]) privilege
  where has_table_privilege(role, oid, privilege)$$,
  array['tgu_operator update core.settings', 'tgu_operator update tgu.settings',
    'tgu_operator update imaging.settings'],
  'no role writes a table, but for the operator''s update of settings');
select is_empty($$select name from relation where has_any_column_privilege('tgu_bridge', oid, 'select')$$,
  'the bridge reads no table or view');
select is_empty($$select name from routine where has_function_privilege('tgu_reader', oid,
  'execute') and provolatile = 'v'$$,
  'the reader calls nothing that may write');
select is_empty($$
  select name from routine
  where prosecdef and not exists (select from unnest(proconfig) setting where setting like 'search\_path=%pg\_temp')$$,
  'every function that runs as its owner pins search_path, with pg_temp last');
select is_empty($$
  select name from routine
  where obj_description(oid, 'pg_proc') is null and has_function_privilege('tgu_operator', oid, 'execute')
  union all select name from relation
  where obj_description(oid, 'pg_class') is null and has_table_privilege('tgu_operator', oid, 'select')$$,
  'all that a person can read or call has a comment');
select is_empty($$select name from routine where (select rolsuper from pg_roles where oid = proowner)$$,
  'nothing runs as a superuser');

select * from finish();
rollback;
