begin;

do $$
begin
  if (select obj_description(oid, 'pg_extension') from pg_extension where extname = 'pg_cron') = 'installed by tgu' then
    if not exists (select from cron.job where jobname is distinct from 'tgu-tick') then
      drop extension pg_cron;
      drop schema if exists cron;
    end if;
  end if;

  if exists (select from pg_namespace where nspname = 'cron' and has_schema_privilege(oid, 'usage')) then
    delete from cron.job_run_details where jobid in (select jobid from cron.job where jobname = 'tgu-tick');
    perform cron.unschedule(jobid) from cron.job where jobname = 'tgu-tick';
  end if;
end $$;

commit;
