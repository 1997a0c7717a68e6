-- What hangs rather than fails: open transactions and consumers.
begin;

create or replace function ops.some_of(p_noun text, p_names text[]) returns text
language sql immutable
return case when cardinality(p_names) > 0 then
  format('%s %s', p_noun, array_to_string(p_names[:5], ', '))
    || case when cardinality(p_names) > 5 then format(' and %s more', cardinality(p_names) - 5) else '' end
end;

-- A row lock is in no catalogue: the row's xmax names the transaction. A lock taken under a released savepoint
-- cannot be traced this way, and then only its table is named.
create or replace function ops.held_up_by(p_pid integer, p_tables text[]) returns text
language plpgsql stable as $$
declare
  v_xids constant xid[] := array(
    select l.transactionid from pg_locks l where l.pid = p_pid and l.locktype = 'transactionid' and l.granted);
  v_rows constant text := concat_ws('; ',
    ops.some_of('spacecraft', array(
      select s.spacecraft_id from tgu.spacecraft_planning_state s
      where 'tgu.spacecraft_planning_state' = any (p_tables) and s.xmax = any (v_xids) order by 1)),
    ops.some_of('request', array(
      select r.request_id::text from imaging.request r
      where 'imaging.request' = any (p_tables) and r.xmax = any (v_xids) order by 1)),
    ops.some_of('job', array(
      select format('%s %s', j.kind, j.key) from core.job j
      where 'core.job' = any (p_tables) and j.xmax = any (v_xids) order by 1)));
begin
  return concat_ws('; ',
    coalesce(nullif(v_rows, ''),
      ops.some_of('its own changes to', array_remove(p_tables, 'core.operator_action')), 'its own changes'),
    ops.some_of('the session of', array(
      select format('%s (%s)', a.usename, a.pid) from pg_stat_activity a
      where a.pid in (select l.pid from pg_locks l where not l.granted) and p_pid = any (pg_blocking_pids(a.pid))
      order by a.pid)));
end $$;
comment on function ops.held_up_by is 'In words, what waits for this session''s transaction.';

-- Whatever else is wrong may follow from these, so their act_by is the moment at which they began.
create or replace view ops.stall_finding as
select 'BLOCKED' as kind, format('%s, session %s', t.login, t.pid) as subject, core.now() - t.age as since,
  core.now() - t.age as act_by,
  format('%s has had a transaction open for %s. It holds up %s.%s',
    t.login || coalesce(' via ' || nullif(t.application_name, ''), ''), date_trunc('second', t.age),
    ops.held_up_by(t.pid, t.tables),
    ' Kafka messages that wait for a lock: ' || (select nullif(count(*), 0) from core.waiting_message) || '.')
    as detail,
  case when t.pid = pg_backend_pid() then '-- This is your own session: type COMMIT or ROLLBACK.'
    else format('select ops.end_transaction(%s, ''<why>'');', t.pid) end as remedy,
  null as remedy_for_all
from ops.long_transaction t

union all
select 'CONSUMER_STUCK', c.role, core.now() - c.age, core.now() - c.age,
  format('%s is not being read%s: %s', c.topic,
    ' at ' || c.position || ', where the lag is ' || c.lag,
    coalesce(c.cause, 'no pod reports a fault, so the partition is with a pod that hangs, or with another program')),
  '-- Mend what the cause names; tgu doctor checks Kafka. Reading goes on from where it stopped.', null
from ops.stuck_consumer c

union all
select 'CONSUMER_STUCK', m.role, min(m.received_at), min(m.received_at),
  format('Messages of %s that wait in core.waiting_message: %s. They were too slow, or met a lock.',
    min(m.topic), count(*)),
  '-- Pods try them again by themselves. If the number does not fall, read the log of a pod with this role.', null
from core.waiting_message m
group by m.role
-- BLOCKED counts them, and names their likely cause.
having min(m.waiting_since) < clock_timestamp() - interval '40 seconds'
  and not exists (select from ops.long_transaction);
comment on view ops.stall_finding is 'Part of ops.findings: transactions left open, and consumers that do not move.';

revoke all on all routines in schema ops from public;

commit;
