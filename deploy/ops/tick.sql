-- The minutely housekeeping. It works from table state, so a missed run costs nothing.
begin;

create or replace function ops.prune(p_limit integer) returns integer
language plpgsql as $$
declare
  v_before constant timestamptz := (select core.now() - s.retention from core.settings s);
begin
  -- One at a time, because two would delete the same rows in no particular order.
  if not pg_try_advisory_xact_lock('ops.prune'::regproc::oid::integer, 0) then
    return 0;
  end if;

  delete from core.dead_letter d where d.resolved_at < v_before;
  delete from core.flag f where f.dismissed_at < v_before;
  delete from ops.pod p where p.seen_at < core.now() - interval '1 day';

  -- By run id, because a run that could not connect has no times.
  if exists (select from pg_namespace n where n.nspname = 'cron' and has_schema_privilege(n.oid, 'usage')) then
    execute format($sql$
      delete from %1$I.job_run_details where command = 'call ops.tick()' and runid < (
        select runid from %1$I.job_run_details where start_time >= $1 order by runid limit 1)$sql$,
      (select n.nspname from pg_namespace n where n.nspname = 'cron'))
    using v_before;
  end if;

  perform tgu.forget_unlisted(p_limit);
  return greatest(tgu.prune_plans(v_before, p_limit), imaging.prune_routes(p_limit));
end $$;

create or replace function ops.run_step(p_step ops.step) returns boolean
language plpgsql security definer set search_path = pg_catalog, pg_temp set lock_timeout = '5s'
set enable_seqscan = off set jit = off as $$
declare
  v_batch constant integer := 1000;
  v_done  integer := 0;
  v_error text;
begin
  begin
    case p_step
      when 'SYNC_FLEET' then
        v_done := tgu.queue_sync_if_due();
        perform core.rewind_jobs();
      when 'EXPIRE_PLANS' then v_done := tgu.expire_missed_plans(v_batch);
      when 'CLOSE_ATTEMPTS' then v_done := tgu.close_overdue_attempts(v_batch);
      when 'ADVANCE_REQUESTS' then v_done := imaging.advance_requests(v_batch);
      when 'PRUNE' then v_done := ops.prune(v_batch);
    end case;
  exception when others then
    v_error := sqlerrm;
    raise warning 'step % of the tick failed: %', p_step, v_error;
  end;

  -- Someone else's run of this step may be left uncommitted, with the row locked.
  insert into ops.heartbeat as h (step, ran_at, ran_by, succeeded_at, last_error)
  select p_step, core.now(), core.actor(), case when v_error is null then core.now() end, v_error
  where not exists (select from ops.heartbeat b where b.step = p_step)
    or exists (select from ops.heartbeat b where b.step = p_step for no key update skip locked)
  on conflict (step) do update
  set ran_at = excluded.ran_at, ran_by = excluded.ran_by, last_error = excluded.last_error,
      succeeded_at = coalesce(excluded.succeeded_at, h.succeeded_at);
  return v_done >= v_batch;
end $$;
comment on function ops.run_step is
  'One batch of one step; true if more is left. A failure or a long wait for a lock is recorded, '
  'and stops no other step.';

-- A procedure that commits can be neither SECURITY DEFINER nor have a SET clause. Its steps are.
create or replace procedure ops.tick()
language plpgsql as $$
declare
  v_step ops.step;
  v_more boolean;
begin
  -- As a background worker pg_cron has no application name, so nothing would show that it ran the tick.
  perform pg_catalog.set_config('application_name', 'pg_cron', false)
  from pg_catalog.pg_stat_activity a where a.pid = pg_catalog.pg_backend_pid() and a.backend_type = 'pg_cron';

  foreach v_step in array pg_catalog.enum_range(null::ops.step) loop
    -- Bounded, so that a long backlog of one step does not keep the next tick from the others.
    for v_round in 1..50 loop
      -- pgmq needs this, and pg_cron's session has the server's default.
      set local standard_conforming_strings = on;
      v_more := ops.run_step(v_step);
      commit;
      exit when not v_more;
    end loop;
  end loop;
end $$;
comment on procedure ops.tick is
  'Run each minute by pg_cron, and by any pod that finds it late. Safe to call at any time.';

revoke all on all routines in schema ops from public;
grant execute on routine ops.tick, ops.run_step to tgu_operator, tgu_bridge;

commit;
