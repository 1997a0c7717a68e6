begin;
set local client_min_messages = warning;

do $$
begin
  if exists (select from pgmq.meta) then
    raise warning 'pgmq stays: it holds queues that are not tgu''s';
  elsif (select obj_description(oid, 'pg_extension') from pg_extension where extname = 'pgmq') = 'installed by tgu' then
    drop extension pgmq;
    drop schema if exists pgmq;
  elsif obj_description('pgmq'::regnamespace, 'pg_namespace') = 'installed by tgu' then
    drop schema pgmq cascade;
  end if;
end $$;

commit;
