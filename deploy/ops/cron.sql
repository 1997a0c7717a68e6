-- pg_cron lives in one database of a cluster. Anywhere else the schema still deploys, and pods run the tick.
begin;

do $$
begin
  if not exists (select from pg_extension where extname = 'pg_cron') then
    create extension pg_cron;
    comment on extension pg_cron is 'installed by tgu';
  end if;
  perform cron.schedule('tgu-tick', '* * * * *', 'call ops.tick()');
exception
  when raise_exception or insufficient_privilege or feature_not_supported or undefined_file or undefined_object then
    raise warning 'pg_cron will not run the tick (%), so pods will.', sqlerrm using hint = format(
      'In the database that has pg_cron: select cron.schedule_in_database(%L, %L, %L, %L);',
      'tgu-tick-' || current_database(), '* * * * *', 'call ops.tick()', current_database());
end $$;

commit;
