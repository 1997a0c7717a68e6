-- Pods watch for two things that no table shows: transactions left open, and consumers that do not move.
begin;

create or replace view ops.locking_transaction as
select l.pid, l.virtualtransaction as virtual_transaction,
  array_agg(distinct format('%s.%s', n.nspname, c.relname)) as tables
from pg_locks l
join pg_class c on c.oid = l.relation
join pg_namespace n on n.oid = c.relnamespace
where l.database = (select d.oid from pg_database d where d.datname = current_database())
  and l.granted and l.mode not in ('AccessShareLock', 'ShareUpdateExclusiveLock', 'SIReadLock')
  and l.pid is not null and c.relkind = 'r' and n.nspname in ('core', 'tgu', 'imaging', 'ops', 'pgmq')
group by l.pid, l.virtualtransaction;
comment on view ops.locking_transaction is 'Transactions that have changed or locked something here. Readers are not.';

create or replace function ops.watch_transactions() returns void
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  with seen as materialized (
    select t.pid, t.virtual_transaction from ops.locking_transaction t where t.pid <> pg_backend_pid()
  ), ended as (
    delete from ops.open_transaction o
    where o.ctid = any (array(
      select e.ctid from ops.open_transaction e
      where (e.pid, e.virtual_transaction) not in (select s.pid, s.virtual_transaction from seen s)
      for update skip locked)))
  insert into ops.open_transaction (pid, virtual_transaction)
  select s.pid, s.virtual_transaction from seen s order by s.pid
  on conflict do nothing;
end;
comment on function ops.watch_transactions is 'Notes when each transaction that holds locks was first seen.';

create or replace view ops.long_transaction as
select t.pid, a.usename as login, a.application_name, t.tables, clock_timestamp() - began.at as age
from ops.locking_transaction t
join pg_stat_activity a using (pid)
left join ops.open_transaction o using (pid, virtual_transaction), lateral (
  -- Ids of transactions repeat after a restart.
  select least(a.xact_start, case when o.first_seen_at > pg_postmaster_start_time() then o.first_seen_at end)
) began (at)
where began.at < clock_timestamp() - interval '15 seconds';
comment on view ops.long_transaction is 'Transactions that have held locks here for over 15 seconds.';

create or replace function ops.record_end_of_transaction(p_pid integer, p_note text) returns name
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_login name;
begin
  select t.login into v_login from ops.long_transaction t where t.pid = p_pid;
  if not found then
    perform core.refuse('TG404', format('session %s has no long transaction', p_pid), 'See ops.attention.', 'pid');
  elsif p_pid = pg_backend_pid() then
    perform core.refuse('TG409', format('session %s is your own', p_pid), 'Type COMMIT or ROLLBACK.', 'pid');
  end if;
  perform core.record_override('end_transaction', format('session %s of %s', p_pid, v_login), p_note);
  return v_login;
end $$;
comment on function ops.record_end_of_transaction is 'The guard and the record of ops.end_transaction. Call that.';

-- With the caller's rights, so that PostgreSQL decides who may end whose session.
create or replace function ops.end_transaction(pid integer, note text) returns void
language plpgsql set search_path = pg_catalog, pg_temp as $$
declare
  v_login constant name := ops.record_end_of_transaction(pid, note);
begin
  perform pg_terminate_backend(pid, 5000);
exception when insufficient_privilege then
  raise insufficient_privilege using
    message = format('you may not end session %s of %s', pid, v_login),
    hint = 'Ask that person to commit or roll back. The same login, a member of pg_signal_backend '
      'or a superuser may end it; only a superuser may end a superuser''s.';
end $$;
comment on function ops.end_transaction is
  'Ends the session that a BLOCKED row names. What it has not committed is rolled back.';

create or replace function ops.report_consumer(
  p_pod_id text, p_role text, p_topic text, p_positions text[], p_lags bigint[], p_cause text) returns void
language sql security definer set search_path = pg_catalog, pg_temp
begin atomic
  delete from ops.consumer_position c
  where c.ctid = any (array(
    select old.ctid from ops.consumer_position old
    where (old.pod_id, old.role) = (p_pod_id, p_role) and old.position <> all (p_positions)
      or old.seen_at < clock_timestamp() - interval '1 hour'
    for update skip locked));

  insert into ops.consumer_position (pod_id, role, position, topic, lag, cause)
  select p_pod_id, p_role, p.position, p_topic, p.lag, left(p_cause, 1000)
  from unnest(p_positions, p_lags) p (position, lag)
  on conflict (pod_id, role, position) do update
  set lag = excluded.lag, cause = excluded.cause, seen_at = excluded.seen_at;
end;
comment on function ops.report_consumer is
  'Takes the positions at which a pod''s consumer group has lag. One that a report leaves out is over.';

create or replace view ops.stuck_consumer as
select c.role, min(c.topic) as topic, clock_timestamp() - min(c.since) as age,
  (array_agg(nullif(c.position, '') order by c.since))[1] as position,
  (array_agg(c.lag order by c.since))[1] as lag,
  (array_agg(format('pod %s: %s', c.pod_id, c.cause) order by c.since) filter (where c.cause is not null))[1] as cause
from ops.consumer_position c
where c.seen_at - c.since >= interval '30 seconds' and c.seen_at > clock_timestamp() - interval '30 seconds'
group by c.role;
comment on view ops.stuck_consumer is
  'Consumers that have not moved for 30 seconds, with messages to read or with no answer from Kafka.';

create or replace function ops.report_lost_messages(p_topic text, p_partition integer, p_first bigint, p_last bigint)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.commit_durably();
  perform core.raise_flag('MESSAGES_LOST', p_topic, format(
    'Kafka deleted offsets %s to %s of partition %s before any pod had read them.', p_first, p_last, p_partition));
end $$;
comment on function ops.report_lost_messages is 'Flags messages that retention took before they were consumed.';

revoke all on all routines in schema ops from public;
grant select on ops.long_transaction, ops.stuck_consumer to tgu_reader;
grant execute on function ops.end_transaction, ops.record_end_of_transaction to tgu_operator;
grant execute on function ops.watch_transactions, ops.report_consumer, ops.report_lost_messages to tgu_bridge;

commit;
