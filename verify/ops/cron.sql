do $$
begin
  if exists (select from pg_namespace where nspname = 'cron' and has_schema_privilege(oid, 'usage')) then
    assert exists (select from cron.job where jobname = 'tgu-tick'), 'pg_cron is here, but the tick is not scheduled';
  end if;
end $$;
