-- Asking for jobs.
begin;

create or replace function core.queue_of(p_kind core.job_kind) returns text
language sql stable parallel safe
return 'tgu_' || lower(p_kind::text);

create or replace function core.add_jobs(p_kind core.job_kind, p_keys text[]) returns text[]
language plpgsql as $$
declare
  v_added text[];
begin
  -- In order, because an insert waits for another transaction's insert of the same key.
  with added as (
    insert into core.job (kind, key)
    select distinct p_kind, k.key collate "C" from unnest(p_keys) k (key)
    order by 2
    on conflict do nothing
    returning key)
  select coalesce(array_agg(a.key), '{}') into v_added from added a;
  return v_added;
end $$;
comment on function core.add_jobs is 'Gives keys an idle job, and returns those that had none.';

create or replace function core.enqueue(p_kind core.job_kind, p_keys text[], p_reason text) returns void
language plpgsql as $$
declare
  v_keys    text[];
  v_locked  text[];
  v_idle    text[];
  v_running text[];
  v_unknown text[];
  v_added   text[];
begin
  if coalesce(cardinality(p_keys), 0) = 0 then
    return;
  elsif cardinality(p_keys) = 1 then
    -- Spares a repeated single signal the planning below.
    perform from core.job j where j.kind = p_kind and j.key = p_keys[1] and j.status = 'PENDING' for no key update;
    if found then
      return;
    end if;
  end if;

  v_keys := array(select distinct unnest(p_keys));
  -- A pending job is locked too, though it stays as it is. No pod can then claim it before this transaction commits,
  -- and so no run misses what the signal was about.
  -- Planned for each batch: for a large one, a pass over the jobs takes half the time of a lookup for each key.
  execute $query$
    select coalesce(array_agg(j.key), '{}'), array_agg(j.key) filter (where j.status in ('DONE', 'FAILED')),
      array_agg(j.key) filter (where j.status = 'RUNNING' and not j.run_again)
    from (
      select j.key, j.status, j.run_again from core.job j where j.kind = $1 and j.key = any ($2)
      order by j.key
      for no key update) j $query$
  into v_locked, v_idle, v_running
  using p_kind, v_keys;

  if cardinality(v_locked) < cardinality(v_keys) then
    v_unknown := array(select unnest(v_keys) except select unnest(v_locked));
    v_added := core.add_jobs(p_kind, v_unknown);
    v_idle := v_idle || v_added;
    -- Another transaction has added the rest meanwhile. To wait for their locks now would break the lock order.
    perform core.enqueue_at_commit(p_kind, array(select unnest(v_unknown) except select unnest(v_added)), p_reason);
  end if;

  if v_running is not null then
    update core.job j set run_again = true, reason = p_reason, requested_at = core.now()
    where j.kind = p_kind and j.key = any (v_running);
  end if;

  if v_idle <> '{}' then
    -- Every row conflicts. Unlike a join, that goes by the primary key whatever size the table had at planning.
    insert into core.job (kind, key, status, msg_id)
    select p_kind, sent.key, 'PENDING', sent.msg_id
    from rows from (
      unnest(v_idle),
      pgmq.send_batch(core.queue_of(p_kind), array(select to_jsonb(key) from unnest(v_idle) key))
    ) sent (key, msg_id)
    on conflict (kind, key) do update
    set status = 'PENDING', msg_id = excluded.msg_id, attempts = 0, reason = p_reason,
        requested_at = core.now(), updated_at = core.now();

    perform core.wake(p_kind::text);
  end if;
end $$;
comment on function core.enqueue is
  'Makes sure that each key runs once more after this transaction. Call it last, and once per kind.';

create or replace function core.try_to_add_jobs(p_kind core.job_kind, p_keys text[]) returns void
language plpgsql set lock_timeout = '50ms' as $$
begin
  perform core.add_jobs(p_kind, p_keys);
exception when lock_not_available then
  null;
end $$;
comment on function core.try_to_add_jobs is
  'Adds none if another transaction is slow to add one of them. An insert cannot skip a locked row, so it gives up.';

create or replace function core.enqueue_unlocked(p_signal core.postponed_signal) returns text[]
language plpgsql as $$
declare
  v_kind constant core.job_kind := p_signal.kind;
  v_free text[];
  v_due  text[];
begin
  if p_signal.haste <> 'RETRY' then
    perform core.try_to_add_jobs(v_kind, array_agg(k.key))
    from unnest(p_signal.keys) k (key)
    where not exists (select from core.job j where j.kind = v_kind and j.key = k.key)
    having count(*) > 0;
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

  -- A job that is missing counts as locked, unless it was only to be retried.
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
