-- What needs a person in the machinery: jobs, messages, flags, the tick and the pods.
begin;

create or replace view ops.job_finding as
select 'FAILED_JOB' as kind, format('%s %s', j.kind, j.key) as subject, j.failing_since as since,
  (select e.end_time - r.notification_before_start from tgu.settings r, tgu.schedule_end e
   where e.spacecraft_id = c.spacecraft_id) as act_by,
  format('%s: %s', case j.status when 'FAILED' then 'Gave up' else 'Still trying' end, j.last_error) as detail,
  format('select ops.retry_job(%L, %L);', j.kind, j.key) as remedy,
  format('select ops.retry_jobs(%L);', j.kind) as remedy_for_all
from core.job j
left join tgu.spacecraft_snapshot c on c.spacecraft_id = j.key collate "default"
where j.last_error is not null and (j.kind in ('SYNC', 'FLEET') or j.kind <> 'PUBLISH' and c.active)
  -- These show as SUSPECT_REPLY.
  and not exists (
    select from tgu.suspect_reply r
    where coalesce(r.spacecraft_id, 'fleet') = j.key collate "default" and r.detail = j.last_error);

-- Events and dead letters can come by the hundred thousand. More than 20 are counted here, not listed.
create or replace view ops.message_finding as
with refused as not materialized (
  select j.key, j.last_error, j.status = 'FAILED' as gave_up from core.job j
  where j.kind = 'PUBLISH' and j.last_error is not null)
select 'FAILED_EVENT' as kind,
  concat(e.event_id, case when failed.streams > 20 then format(' and %s more', failed.streams - 1) end) as subject,
  e.created_at as since, null::timestamptz as act_by,
  format('Kafka refused the event of %s for %s: %s', j.key, e.topic, j.last_error) as detail,
  case when failed.streams > 20 then remedy.for_all else format('select ops.retry_event(%s);', e.event_id) end
    as remedy, remedy.for_all as remedy_for_all
from (values ('select ops.retry_jobs(''PUBLISH'');')) remedy (for_all),
  (select count(*) from refused j where j.gave_up) failed (streams),
  lateral (
    select j.key, j.last_error from refused j where j.gave_up and failed.streams > 0
    limit case when failed.streams > 20 then 1 else 20 end) j,
  lateral (select * from core.outbox o where o.stream = j.key order by o.event_id limit 1) e

union all
select 'UNSENT_EVENTS', 'outbox', min(o.created_at), null,
  format('Events that have waited for Kafka over 5 minutes: %s%s.%s', count(*),
    case when count(*) = 1000 then ' or more' end,
    ' One refusal: ' || (select j.last_error from refused j where not j.gave_up limit 1)),
  '-- Run tgu doctor. Nothing is lost: events leave by themselves once a pod with the outbox role reaches Kafka.', null
from (
  select o.created_at from core.outbox o
  where o.created_at < (select core.now() - interval '5 minutes')
    and (select j.gave_up from refused j where j.key = o.stream) is not true
  order by o.event_id
  limit 1000) o
having count(*) > 0

union all
select 'DEAD_LETTER',
  concat(d.dead_letter_id, case
    when t.letters > 1000 then ' and 1000 or more' when t.letters > 20 then format(' and %s more', t.letters - 1) end),
  d.received_at, null,
  format('%s on %s: %s', d.error_class, d.topic, d.cause),
  case when t.letters > 20 then t.for_all
    else format('select ops.dismiss_dead_letter(%s, ''<why>'');', d.dead_letter_id) end,
  t.for_all
from (
  -- Steps through the index from topic to topic, so that no flood is read whole.
  with recursive latest as (
    (select d.topic, d.dead_letter_id from core.dead_letter d where d.resolved_at is null
     order by d.topic desc, d.dead_letter_id desc limit 1)
    union all
    select next.* from latest l, lateral (
      select d.topic, d.dead_letter_id from core.dead_letter d where d.resolved_at is null and d.topic < l.topic
      order by d.topic desc, d.dead_letter_id desc limit 1) next)
  select l.topic, open.letters, format('select ops.dismiss_dead_letters(%L, %s, ''<why>'');', l.topic, l.dead_letter_id)
  from latest l, lateral (
    select count(*) from (
      select from core.dead_letter d where d.resolved_at is null and d.topic = l.topic limit 1001) d) open (letters)
  ) t (topic, letters, for_all),
  lateral (
    select * from core.dead_letter d where d.resolved_at is null and d.topic = t.topic
    order by d.dead_letter_id
    limit case when t.letters > 20 then 1 else 20 end) d;

create or replace view ops.flag_finding as
select f.kind, f.subject, f.raised_at as since, f.act_by,
  f.detail || coalesce('. Plan ' || late.plan_id || ' is ' || late.status || ' at the same time.', '') as detail,
  case
    when late.status <> 'ACCEPTED'
      then '-- If that plan is rejected, this one is accepted by itself. If it is accepted, this row offers the choice.'
    when late.attempt_id is not null then format('select tgu.record_acceptance(%L, ''<why>'');', late.attempt_id)
    when p.plan_id is null or p.end_time <= (select core.now())
      then format('select ops.dismiss_flag(%s, ''<why>'');', f.flag_id)
    when p.status = 'ACCEPTED' then format('select tgu.withdraw_plan(%L, ''<why>'');', p.plan_id)
    else '-- Its process is still at work. Have it reject the plan; if it accepts, this row offers to withdraw it.'
  end as remedy, null as remedy_for_all
from core.flag f
cross join lateral (select f.kind in ('PASS_GONE', 'OUTAGE_HITS_PLAN')) k (names_a_plan)
left join lateral (
  select * from tgu.planned_plan p
  where p.plan_id = case when k.names_a_plan then f.subject::uuid end limit 1) p on true
left join (
  select u.flag_id, u.attempt_id, other.plan_id, other.status
  from tgu.unapplied_acceptance u
  left join lateral (
    select c.plan_id, c.status
    from tgu.planned_plan own,
      tgu.committed_plans_in(own.spacecraft_id, tstzrange(own.start_time, own.end_time)) c
    where own.plan_id = u.plan_id order by c.status = 'ACCEPTED' limit 1) other on true) late on late.flag_id = f.flag_id
where f.dismissed_at is null and (not k.names_a_plan or p.is_committed);

create or replace view ops.live_pod as
select * from ops.pod p where core.is_recent(p.seen_at, '90 seconds');
comment on view ops.live_pod is 'The pods that are reporting.';
grant select on ops.live_pod to tgu_reader;

-- Whatever else is wrong may follow from these, so their act_by is the moment at which they began.
create or replace view ops.liveness_finding as
select 'STALE_TICK' as kind, 'tick' as subject, t.ran_at as since, t.ran_at as act_by,
  'Neither pg_cron nor a pod runs the tick, so nothing expires and the fleet is not read.' as detail,
  'call ops.tick();' as remedy, null as remedy_for_all
from (
  select coalesce((select max(h.ran_at) from ops.heartbeat h), (select min(p.started_at) from ops.pod p))) t (ran_at)
where not core.is_recent(t.ran_at, '3 minutes')

union all
select 'STALE_TICK', h.step::text, coalesce(h.succeeded_at, h.ran_at), coalesce(h.succeeded_at, h.ran_at),
  'This step of the tick fails: ' || h.last_error,
  '-- Mend what the error names. The step runs again each minute.', null
from ops.heartbeat h
where h.last_error is not null

union all
select 'NO_POD', role.name, last.seen_at, coalesce(last.seen_at, core.now()), format('No live pod %s.', role.work),
  format('-- Start a pod: tgu run, or tgu run --only %s. If one is running, read its log.', role.name), null
from (values
  ('sync', 'reads the fleet'), ('refresh', 'reads passes'), ('rebuild', 'calculates chains'), ('issue', 'issues plans'),
  ('signals', 'hears of changed passes'), ('decisions', 'applies decisions'), ('routes', 'applies route passports'),
  ('outbox', 'sends events')) role (name, work),
  lateral (select max(p.seen_at) from ops.pod p where role.name = any (p.roles)) last (seen_at)
where not exists (select from ops.live_pod p where role.name = any (p.roles));

comment on view ops.job_finding is 'Part of ops.findings: jobs whose last run failed.';
comment on view ops.message_finding is 'Part of ops.findings: Kafka messages that did not get in or out.';
comment on view ops.flag_finding is 'Part of ops.findings: flags that still matter.';
comment on view ops.liveness_finding is 'Part of ops.findings: the tick and the pods.';

commit;
