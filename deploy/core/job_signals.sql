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

create or replace function core.enqueue_unlocked(p_signal core.postponed_signal) returns text[]
language plpgsql as $$
declare
  v_kind constant core.job_kind := p_signal.kind;
  v_free text[];
  v_due  text[];
begin
  -- New rows first and in order, because an insert cannot skip one that another transaction is inserting.
  if p_signal.haste <> 'RETRY' then
    insert into core.job (kind, key)
    select distinct v_kind, k.key collate "C" from unnest(p_signal.keys) k (key)
    where not exists (select from core.job j where j.kind = v_kind and j.key = k.key)
    order by 2
    on conflict do nothing;
  end if;

  select coalesce(array_agg(f.key), '{}'),
    coalesce(array_agg(f.key) filter (where p_signal.haste <> 'RETRY' or f.last_error is not null), '{}')
  into v_free, v_due
  from (
    select j.key, j.last_error from core.job j where j.kind = v_kind and j.key = any (p_signal.keys)
    for no key update skip locked) f;

  -- The error stays until a run succeeds, or ops.attention would call an outage over as soon as it was retried.
  if p_signal.haste = 'RETRY' then
    update core.job j set attempts = (j.status = 'RUNNING')::integer where j.kind = v_kind and j.key = any (v_due);
  end if;
  perform core.enqueue(v_kind, v_due, p_signal.reason);
  if p_signal.haste <> 'IN_TURN' and v_due <> '{}' then
    perform pgmq.set_vt(core.queue_of(v_kind), array(
      select j.msg_id from core.job j where j.kind = v_kind and j.key = any (v_due) and j.status = 'PENDING'), 0);
    perform core.wake(v_kind::text);
  end if;

  -- A row that has just been deleted counts as locked, unless it was only to be retried.
  return array(
    select k.key from unnest(p_signal.keys) k (key)
    where p_signal.haste <> 'RETRY' or exists (select from core.job j where j.kind = v_kind and j.key = k.key)
    except select unnest(v_free));
end $$;
comment on function core.enqueue_unlocked is 'Queues those of a signal''s jobs that are free, and returns the others.';

create or replace function core.deliver_signal(p_signal core.postponed_signal) returns boolean
language plpgsql as $$
declare
  v_locked constant text[] := core.enqueue_unlocked(p_signal);
begin
  if v_locked = '{}' then
    delete from core.postponed_signal s where (s.kind, s.signal_id) = (p_signal.kind, p_signal.signal_id);
  elsif cardinality(v_locked) < cardinality(p_signal.keys) then
    update core.postponed_signal s set keys = v_locked
    where (s.kind, s.signal_id) = (p_signal.kind, p_signal.signal_id);
  end if;
  return v_locked = '{}';
end $$;
comment on function core.deliver_signal is 'Leaves only the locked jobs in a signal. True if none is left.';

create or replace function core.deliver_new_signal() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  -- Read again, because a claim in this same transaction may have delivered it.
  v_signal constant core.postponed_signal := (
    select s from core.postponed_signal s where (s.kind, s.signal_id) = (new.kind, new.signal_id));
begin
  if v_signal.signal_id is not null and not core.deliver_signal(v_signal) then
    perform core.wake(new.kind::text);
  end if;
  return null;
end $$;

drop trigger if exists deliver_at_commit on core.postponed_signal;
create constraint trigger deliver_at_commit after insert on core.postponed_signal deferrable initially deferred
for each row execute function core.deliver_new_signal();

create or replace function core.deliver_postponed_signals(p_kind core.job_kind) returns void
language plpgsql as $$
declare
  v_signal core.postponed_signal;
begin
  for v_signal in
    select * from core.postponed_signal s where s.kind = p_kind order by s.signal_id for update skip locked
  loop
    perform core.deliver_signal(v_signal);
  end loop;
end $$;

create or replace function core.enqueue_at_commit(
  p_kind core.job_kind, p_keys text[], p_reason text, p_haste core.haste default 'IN_TURN')
returns void
language plpgsql as $$
begin
  if cardinality(p_keys) > 0 then
    insert into core.postponed_signal (kind, keys, reason, haste) values (p_kind, p_keys, p_reason, p_haste);
  end if;
end $$;
comment on function core.enqueue_at_commit is
  'Like enqueue, but it locks no job before the commit and waits for none. '
  'For operators'' verbs, and for keys whose spacecraft or request the caller has not locked.';

create or replace function core.run_now(p_kind core.job_kind, p_keys text[], p_reason text) returns void
language plpgsql as $$
begin
  perform core.enqueue_at_commit(p_kind, p_keys, p_reason, 'NOW');
end $$;
comment on function core.run_now is 'Like enqueue_at_commit, and also cuts a back-off short.';

create or replace function core.seconds_until_job(p_kind core.job_kind) returns double precision
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_next timestamptz;
begin
  execute format('select min(vt) from pgmq.%I', 'q_' || core.queue_of(p_kind)) into v_next;
  -- No notice comes when a lock is released.
  return least(
    extract(epoch from v_next - clock_timestamp()),
    (select 0 from core.postponed_signal s where s.kind = p_kind limit 1));
end $$;
comment on function core.seconds_until_job is
  'How long a pod may sleep before a back-off or a lease ends; null if none will.';

revoke all on all routines in schema core from public;
grant execute on function core.seconds_until_job to tgu_bridge;

commit;
