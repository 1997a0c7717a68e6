-- Running jobs. A lease is the visibility timeout of the job's message, fenced by a token on the job's row.
begin;

create or replace function core.lease_seconds() returns integer
language sql stable
return (select ceil(extract(epoch from s.worker_lock_ttl)) from core.settings s);

create or replace function core.max_attempts(p_kind core.job_kind) returns integer
language sql stable
return (select case p_kind when 'PUBLISH' then s.max_outbox_attempts else s.max_job_attempts end from core.settings s);

create or replace function core.held_items(p_kind core.job_kind, p_keys text[], p_leases uuid[]) returns integer[]
language plpgsql as $$
begin
  return array(
    select held.item::integer
    from unnest(p_keys, p_leases) with ordinality held (key, lease, item)
    join core.job j on j.kind = p_kind and j.key = held.key and j.lease = held.lease
    order by j.key
    for no key update of j);
end $$;
comment on function core.held_items is
  'The fence: locks the jobs whose lease is still the caller''s, and returns their places in the batch.';

create or replace function core.held_jobs(p_kind core.job_kind, p_keys text[], p_leases uuid[]) returns text[]
language plpgsql as $$
declare
  v_held constant integer[] := core.held_items(p_kind, p_keys, p_leases);
begin
  return array(select k.key from unnest(p_keys) with ordinality k (key, item) where k.item in (select unnest(v_held)));
end $$;

create or replace function core.requeue_jobs(p_kind core.job_kind, p_keys text[], p_delay_seconds integer default 0)
returns void
language plpgsql as $$
declare
  v_messages bigint[];
begin
  with requeued as (
    update core.job j
    set status = 'PENDING', attempts = greatest(j.attempts - 1, 0), run_again = false,
        lease = null, locked_by = null, locked_until = null, updated_at = core.now()
    where j.kind = p_kind and j.key = any (p_keys)
    returning j.msg_id)
  select array_agg(msg_id) into v_messages from requeued;

  if v_messages is not null then
    perform pgmq.set_vt(core.queue_of(p_kind), v_messages, p_delay_seconds);
    perform core.wake(p_kind::text);
  end if;
end $$;
comment on function core.requeue_jobs is 'Puts held jobs back in their queue at no cost in attempts.';

create or replace function core.complete_jobs(p_kind core.job_kind, p_keys text[]) returns void
language plpgsql as $$
declare
  v_finished bigint[];
  v_again    text[];
begin
  select array_agg(j.msg_id), array_agg(j.key) filter (where j.run_again) into v_finished, v_again
  from core.job j
  where j.kind = p_kind and j.key = any (p_keys);

  update core.job j
  set status = 'DONE', attempts = 0, run_again = false, msg_id = null, last_error = null, failing_since = null,
      lease = null, locked_by = null, locked_until = null, updated_at = core.now()
  where j.kind = p_kind and j.key = any (p_keys);

  perform pgmq.delete(core.queue_of(p_kind), v_finished);

  -- To the back of the queue, so that a key that is signalled all the time starves no other.
  if v_again is not null then
    perform core.enqueue(p_kind, v_again, 'SIGNALLED_DURING_RUN');
  end if;
end $$;
comment on function core.complete_jobs is 'Ends held jobs as successes.';

create or replace function core.fail_job(p_kind core.job_kind, p_key text, p_error text) returns void
language plpgsql as $$
declare
  v_job     core.job;
  v_gave_up boolean;
begin
  select * into strict v_job from core.job j where j.kind = p_kind and j.key = p_key;
  v_gave_up := v_job.attempts >= core.max_attempts(p_kind);

  update core.job j
  set status = case when v_gave_up then 'FAILED' else 'PENDING' end::core.job_status,
      msg_id = case when not v_gave_up then j.msg_id end,
      last_error = left(p_error, 2000), failing_since = coalesce(j.failing_since, core.now()), run_again = false,
      lease = null, locked_by = null, locked_until = null, updated_at = core.now()
  where j.kind = p_kind and j.key = p_key;

  if not v_gave_up then
    perform pgmq.set_vt(core.queue_of(p_kind), v_job.msg_id, least(2 ^ least(v_job.attempts, 9), 300)::integer);
    perform core.wake(p_kind::text);
  else
    perform pgmq.delete(core.queue_of(p_kind), v_job.msg_id);
    if v_job.run_again then
      perform core.enqueue(p_kind, array[p_key], v_job.reason);
    end if;
  end if;

  -- A plan waits for its rebuild only until that has failed.
  if p_kind = 'REBUILD' then
    perform core.wake('ISSUE');
  end if;
end $$;
comment on function core.fail_job is 'Ends a held job as a failure: it backs off from 2 s to 5 min, or is FAILED.';

create or replace function core.claim_jobs(
  p_kind core.job_kind, p_worker text, p_limit integer, p_urgent text[] default '{}')
returns setof core.claim
language plpgsql as $$
declare
  v_queue     constant text := core.queue_of(p_kind);
  v_seconds   constant integer := core.lease_seconds();
  v_max       constant integer := core.max_attempts(p_kind);
  v_lease     constant uuid := gen_random_uuid();
  v_now       constant timestamptz := core.now();
  v_abandoned constant text := 'its pod stopped before the lease ended';
  v_keys      text[];
  v_messages  bigint[];
  v_claimed   text[];
  v_spent     text[];
  v_suspect   text;
  v_locked    bigint[];
begin
  perform core.deliver_postponed_signals(p_kind);

  select array_agg(u.key), array_agg(u.msg_id) into v_keys, v_messages
  from (
    select j.key, j.msg_id from core.job j
    where j.kind = p_kind and j.key = any (p_urgent) and j.status = 'PENDING' and j.attempts = 0
    limit p_limit
    for no key update skip locked) u;

  if v_keys is not null then
    perform pgmq.set_vt(v_queue, v_messages, v_seconds);
    v_claimed := v_keys;
  end if;

  -- It reads on while it finds only locked jobs, or those at the head of the queue would hide the rest.
  while num_nonnulls(v_claimed, v_spent, v_suspect) = 0 loop
    v_locked := v_locked || v_messages;
    select array_agg(m.message #>> '{}'), array_agg(m.msg_id) into v_keys, v_messages
    from pgmq.read(v_queue, v_seconds, p_limit) m;
    exit when v_keys is null or v_messages <@ v_locked;

    -- A job that is RUNNING here has outlived its lease. Twice in a row makes it a suspect of crashing
    -- pods, and suspects run one at a time, so that they stop taking their neighbours down.
    select array_agg(f.key) filter (where f.status = 'PENDING' or f.attempts < least(2, v_max)),
           array_agg(f.key) filter (where f.status = 'RUNNING' and f.attempts >= v_max),
           min(f.key) filter (where f.status = 'RUNNING' and f.attempts between 2 and v_max - 1)
    into v_claimed, v_spent, v_suspect
    from (
      select j.key, j.status, j.attempts from core.job j
      where j.kind = p_kind and j.key = any (v_keys)
      for no key update skip locked) f;
  end loop;

  if v_locked is not null then
    perform pgmq.set_vt(v_queue, v_locked, 0);
  end if;
  if v_keys is null then
    return;
  end if;

  if v_suspect is not null then
    v_claimed := array[v_suspect];
  end if;

  return query
  update core.job j
  set status = 'RUNNING', attempts = j.attempts + 1, run_again = false, lease = v_lease, locked_by = p_worker,
      locked_until = v_now + make_interval(secs => v_seconds), updated_at = v_now,
      last_error = case when j.status = 'RUNNING' then v_abandoned else j.last_error end,
      failing_since = coalesce(j.failing_since, case when j.status = 'RUNNING' then v_now end)
  where j.kind = p_kind and j.key = any (v_claimed)
  returning j.key collate "default", v_lease, v_seconds, v_suspect is not null;

  if cardinality(v_keys) is distinct from cardinality(v_claimed) then
    perform pgmq.set_vt(v_queue, array(
      select m.msg_id from unnest(v_keys, v_messages) m (key, msg_id)
      where m.key <> all (coalesce(v_claimed, '{}'))), 0);
    perform core.fail_job(p_kind, key, v_abandoned) from unnest(v_spent) key;
  end if;
end $$;
comment on function core.claim_jobs is
  'Leases up to a number of jobs, urgent keys first. It skips jobs that are locked.';

create or replace function core.renew_jobs(p_kind core.job_kind, p_keys text[], p_leases uuid[]) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_seconds  constant integer := core.lease_seconds();
  -- A locked job needs no renewal, because no claim can take it over either.
  v_held     constant text[] := array(
    select j.key
    from unnest(p_keys, p_leases) held (key, lease)
    join core.job j on j.kind = p_kind and j.key = held.key and j.lease = held.lease
    for no key update of j skip locked);
  v_messages bigint[];
begin
  with renewed as (
    update core.job j set locked_until = core.now() + make_interval(secs => v_seconds)
    where j.kind = p_kind and j.key = any (v_held)
    returning j.msg_id)
  select array_agg(msg_id) into v_messages from renewed;
  perform pgmq.set_vt(core.queue_of(p_kind), v_messages, v_seconds);
  return v_seconds;
end $$;
comment on function core.renew_jobs is 'Extends the leases that the caller still holds, and says by how many seconds.';

create or replace function core.release_jobs(
  p_kind core.job_kind, p_keys text[], p_leases uuid[], p_delay_seconds integer default 0)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.requeue_jobs(p_kind, core.held_jobs(p_kind, p_keys, p_leases), p_delay_seconds);
end $$;
comment on function core.release_jobs is
  'Hands jobs back untried, as a pod does when it stops or Kafka is out of reach.';

create or replace function core.fail_jobs(p_kind core.job_kind, p_keys text[], p_leases uuid[], p_errors text[])
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.fail_job(p_kind, p_keys[item], p_errors[item])
  from unnest(core.held_items(p_kind, p_keys, p_leases)) item;
end $$;
comment on function core.fail_jobs is 'Reports the cause of each failure. A report without the lease is ignored.';

revoke all on all routines in schema core from public;
grant execute on function core.renew_jobs, core.release_jobs, core.fail_jobs to tgu_bridge;

commit;
