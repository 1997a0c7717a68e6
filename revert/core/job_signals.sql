-- Asking for jobs.
begin;

create or replace function core.queue_of(p_kind core.job_kind) returns text
language sql stable parallel safe
return 'tgu_' || lower(p_kind::text);

create or replace function core.enqueue(p_kind core.job_kind, p_keys text[], p_reason text) returns void
language plpgsql as $$
declare
  v_now  constant timestamptz := core.now();
  v_idle text[];
begin
  -- The conflict locks a pending job even though it leaves it as it is. No pod can then claim it
  -- before this transaction commits, and so no run misses what the signal was about.
  with signalled as (
    insert into core.job as j (kind, key, reason, requested_at)
    select p_kind, k.key, p_reason, v_now
    from (select distinct key collate "C" from unnest(p_keys) key order by 1) k
    on conflict (kind, key) do update set run_again = j.status = 'RUNNING', reason = p_reason, requested_at = v_now
    where j.status <> 'PENDING' and not j.run_again
    returning j.key, j.run_again)
  select array_agg(s.key) into v_idle from signalled s where not s.run_again;

  if v_idle is not null then
    update core.job j
    set status = 'PENDING', msg_id = sent.msg_id, attempts = 0, updated_at = v_now
    from rows from (
      unnest(v_idle),
      pgmq.send_batch(core.queue_of(p_kind), array(select to_jsonb(key) from unnest(v_idle) key))
    ) sent (key, msg_id)
    where j.kind = p_kind and j.key = sent.key;

    perform core.wake(p_kind::text);
  end if;
end $$;
comment on function core.enqueue is
  'Makes sure that each key runs once more after this transaction. Call it last, and once per kind.';

create or replace function core.run_now(p_kind core.job_kind, p_keys text[], p_reason text) returns void
language plpgsql as $$
begin
  perform core.enqueue(p_kind, p_keys, p_reason);
  perform pgmq.set_vt(core.queue_of(p_kind), array(
    select j.msg_id from core.job j where j.kind = p_kind and j.key = any (p_keys) and j.status = 'PENDING'), 0);
  perform core.wake(p_kind::text);
end $$;
comment on function core.run_now is 'Like enqueue, and also cuts a back-off short.';

create or replace function core.seconds_until_job(p_kind core.job_kind) returns double precision
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_next timestamptz;
begin
  execute format('select min(vt) from pgmq.%I', 'q_' || core.queue_of(p_kind)) into v_next;
  return extract(epoch from v_next - clock_timestamp());
end $$;
comment on function core.seconds_until_job is
  'How long a pod may sleep before a back-off or a lease ends; null if none will.';

revoke all on all routines in schema core from public;
grant execute on function core.seconds_until_job to tgu_bridge;

drop trigger deliver_at_commit on core.postponed_signal;
drop function core.enqueue_at_commit;
drop function core.deliver_postponed_signals;
drop function core.deliver_new_signal;
drop function core.deliver_signal;
drop function core.enqueue_unlocked;
drop function core.try_to_add_jobs;
drop function core.add_jobs;

commit;
