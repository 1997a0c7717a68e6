-- What `tgu doctor` asks the database about itself.
begin;

create or replace function ops.cron_runs_tick() returns boolean
language plpgsql stable as $$
declare
  v_cron      constant name := (
    select n.nspname from pg_namespace n where n.nspname = 'cron' and has_schema_privilege(n.oid, 'usage'));
  v_scheduled boolean := false;
begin
  if v_cron is not null then
    execute format(
      'select exists (select from %I.job where active and command = $1 and database = current_database())', v_cron)
    into v_scheduled using 'call ops.tick()';
  end if;
  -- A job in another database cannot be read from here, but it leaves its name on the heartbeat.
  return v_scheduled or exists (
    select from ops.heartbeat h where h.ran_by like '% via pg_cron' and core.is_recent(h.ran_at, '3 minutes'));
end $$;

create or replace function ops.diagnosis() returns table (topic text, verdict text, finding text, advice text)
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select c.topic, case when c.sound then 'ok' else c.otherwise end, c.finding, case when not c.sound then c.advice end
  from ops.cron_runs_tick() cron (runs)
  left join (select * from imaging.search_path_risks() limit 1) path on true
  -- Pods set the first two for themselves, but psql does not, and a pooler does not keep the isolation level.
  left join (
    select s.name, s.reset_val, needed.value from pg_settings s
    join (values ('standard_conforming_strings', 'on'), ('default_transaction_isolation', 'read committed'),
      ('default_transaction_read_only', 'off')) needed (name, value) using (name)
    where s.reset_val <> needed.value order by s.name limit 1) odd on true,
  lateral (values
    ('PostgreSQL', not pg_is_in_recovery(), 'fail',
      format('%s, %s', split_part(current_setting('server_version'), ' ', 1),
        case when pg_is_in_recovery() then 'a standby' else 'a primary' end),
      'Point TGU_DATABASE_URL at the primary.'),
    ('pgmq', not exists (
        select from unnest(enum_range(null::core.job_kind)) k where to_regclass('pgmq.q_' || core.queue_of(k)) is null),
      'fail', coalesce('extension ' || (select extversion from pg_extension where extname = 'pgmq'), 'as plain SQL'),
      'A queue is missing: `tgu db verify` names it.'),
    ('pg_cron', cron.runs, 'warn',
      case when cron.runs then 'runs the tick' else 'does not run the tick, so pods do' end,
      format('In the database that has pg_cron: select cron.schedule_in_database(%L, %L, %L, %L);',
        'tgu-tick-' || current_database(), '* * * * *', 'call ops.tick()', current_database())),
    ('Search path', path.risk is null, 'fail', coalesce(path.risk, 'no other role can create on it'), path.remedy),
    ('Defaults', odd.name is null, case odd.name when 'default_transaction_read_only' then 'fail' else 'warn' end,
      coalesce(odd.name || ' is ' || odd.reset_val, 'sessions start as the SQL needs'),
      format('alter database %I set %s = %L;', current_database(), odd.name, odd.value)),
    ('Commits', current_setting('synchronous_commit') <> 'off' and current_setting('fsync')::boolean, 'warn',
      format('synchronous_commit is %s, fsync is %s, %s',
        current_setting('synchronous_commit'), current_setting('fsync'),
        case current_setting('synchronous_standby_names') when '' then 'no' else 'a' end || ' synchronous standby'),
      'Turn both on, or a crash can lose a message whose Kafka offset is already committed.')
  ) c (topic, sound, otherwise, finding, advice);
end;
comment on function ops.diagnosis is
  'Whether the server is set up as the guarantees need: ok, warn or fail, and what to do.';

create or replace function ops.sample_spacecraft() returns bigint
language sql stable security definer set search_path = pg_catalog, pg_temp
return (select min(c.norad_id) from tgu.spacecraft_snapshot c where c.active);
comment on function ops.sample_spacecraft is 'The NORAD number of some active spacecraft, to try ballistics with.';

create or replace function ops.publishes_plan_events() returns boolean
language sql stable security definer set search_path = pg_catalog, pg_temp
return (select s.publish_plan_events from tgu.settings s);
comment on function ops.publishes_plan_events is 'Whether pods need the topic of plan events.';

create or replace function ops.allowed_platforms(platforms jsonb) returns setof bigint
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select p.norad_id from tgu.judge_platforms(platforms) p where p.active order by 1;
end;
comment on function ops.allowed_platforms is 'Which of NSI''s records a sync would make active now. It stores nothing.';

revoke all on all routines in schema ops from public;
grant execute on function ops.diagnosis, ops.sample_spacecraft, ops.publishes_plan_events, ops.allowed_platforms
  to tgu_reader, tgu_bridge;

commit;
