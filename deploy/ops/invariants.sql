-- Constraints keep most of these true.
-- This checks them again from the data alone, and those that no constraint can state.
begin;

create or replace function ops.planning_breaches() returns setof ops.breach
language sql stable
begin atomic
  select 'one open attempt', s.spacecraft_id,
    format('the state points at %s; open: %s', coalesce(s.active_attempt_id::text, 'none'), coalesce(open.ids, '{}'))
  from tgu.spacecraft_planning_state s
  left join (
    select a.spacecraft_id, array_agg(a.attempt_id) as ids, array_agg(a.plan_id) as plan_ids
    from tgu.plan_issue_attempt a where a.is_open group by 1) open using (spacecraft_id)
  where (coalesce(open.ids, '{null}'), coalesce(open.plan_ids, '{null}'))
    <> (array[s.active_attempt_id], array[s.active_plan_id])

  union all
  select 'committed plans never overlap', p.plan_id::text, format('it starts before %s', core.iso(p.taken_until))
  from (
    select p.plan_id, p.start_time, max(p.end_time) over (
      partition by p.spacecraft_id order by p.start_time rows between unbounded preceding and 1 preceding
    ) as taken_until
    from tgu.planned_plan p where p.is_committed) p
  where p.start_time < p.taken_until

  union all
  select 'the base is the latest accepted plan', s.spacecraft_id,
    format('the base is %s, not %s', s.current_base_plan_id, latest.plan_id)
  from tgu.spacecraft_planning_state s
  left join lateral (
    select p.plan_id from tgu.planned_plan p
    where p.spacecraft_id = s.spacecraft_id and p.status = 'ACCEPTED' order by p.start_time desc limit 1) latest on true
  where s.current_base_plan_id is distinct from latest.plan_id

  union all
  select 'a plan agrees with its attempts', p.plan_id::text,
    format('it is %s, and its attempts are %s', p.status, coalesce(a.statuses, '{}'))
  from tgu.planned_plan p
  left join (
    select a.plan_id, array_agg(a.status::text order by a.attempt_no desc) as statuses, max(a.attempt_no) as last_no,
      count(*) filter (where a.status = 'ACCEPTED') as acceptances
    from tgu.plan_issue_attempt a group by 1) a using (plan_id)
  left join (
    -- tgu.reissue_plan undoes the acceptances that came before it.
    select c.plan_id, count(*) as acceptances from tgu.status_change c
    where c.attempt_no is not null and c.to_status = 'ACCEPTED' and exists (
      select from tgu.status_change r where r.plan_id = c.plan_id and r.change_id > c.change_id and r.cause = 'REISSUED')
    group by 1) undone using (plan_id)
  where a.last_no <> cardinality(a.statuses)
    or not a.statuses[2:] <@ '{ACCEPTED, REJECTED, FAILED}'
    or (p.status in ('ACCEPTED', 'REJECTED'))
      <> (p.adopted or coalesce(a.acceptances, 0) > coalesce(undone.acceptances, 0))
    or coalesce(a.statuses[1], 'none') <> all (case p.status
      when 'ISSUING' then '{STARTING}'::text[]
      when 'WAITING_DECISION' then '{STARTED}'
      when 'START_AMBIGUOUS' then '{AMBIGUOUS}'
      else '{none, ACCEPTED, REJECTED, FAILED}' end)

  union all
  select 'every change is recorded', item.plan_id::text,
    format('%s is %s, but its history is %s', coalesce('attempt ' || nullif(item.no, 0), 'the plan'), item.status,
      coalesce(h.reached, '{}'))
  from (
    select p.plan_id, 0, p.status::text from tgu.planned_plan p
    union all
    select a.plan_id, a.attempt_no, a.status::text from tgu.plan_issue_attempt a) item (plan_id, no, status)
  left join (
    select c.plan_id, coalesce(c.attempt_no, 0) as no,
      array_agg(c.from_status order by c.change_id) as departed, array_agg(c.to_status order by c.change_id) as reached
    from tgu.status_change c group by 1, 2) h using (plan_id, no)
  -- Each change leaves the status that the one before it reached, and the last reaches the present one.
  where h.departed || item.status <> array[null] || coalesce(h.reached, '{}') or h.plan_id is null;
end;

create or replace function ops.job_breaches() returns setof ops.breach
language plpgsql stable as $$
declare
  v_kind core.job_kind;
begin
  foreach v_kind in array enum_range(null::core.job_kind) loop
    return query execute format($sql$
      select 'a live job has one message', concat_ws(' ', $1, coalesce(j.key collate "default", m.message #>> '{}')),
        case when j.key is null then 'a message has no job' else 'its message is missing or names another' end
      from (select * from core.job where kind = $1 and msg_id is not null) j
      full join pgmq.%I m using (msg_id)
      where j.key is distinct from m.message #>> '{}'$sql$, 'q_' || core.queue_of(v_kind))
    using v_kind;
  end loop;

  return query
  select 'an unsent event has a job', o.event_id::text, format('nothing will send %s', o.stream) collate "default"
  from core.outbox o
  where not exists (select from core.job j where j.kind = 'PUBLISH' and j.key = o.stream and j.status <> 'DONE')
    and o.stream not in (select unnest(s.keys) from core.postponed_signal s where s.kind = 'PUBLISH');
end $$;

create or replace function ops.check_invariants() returns setof ops.breach
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select * from ops.planning_breaches()
  union all
  select * from ops.booking_breaches()
  union all
  select * from ops.job_breaches()
  union all
  select * from imaging.invariant_breaches;
end;
comment on function ops.check_invariants is
  'A row for each breach, and none on a healthy database. It reads whole tables.';

revoke all on all routines in schema ops from public;
grant execute on function ops.check_invariants to tgu_reader;

commit;
