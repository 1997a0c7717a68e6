-- What needs a person in planning. Nothing here reads a plan that has ended, unless its attempt is still open.
-- A remedy that is pasted unread never issues a plan twice: the resolutions that reissue are never the ones shown.
begin;

create or replace view ops.attempt_finding as
select f.kind, a.attempt_id::text as subject, d.since, tgu.cutoff(p.contact_start) as act_by,
  concat_ws(' ', f.detail, camunda.says, 'The last search failed: ' || a.lookup_error || '.') as detail,
  case
    when a.incident is not null and a.instance_state <> 'TERMINATED'
      then '-- Resolve the incident in Operate, and the process goes on to its decision. Or cancel the instance there.'
    when exists (select from ops.stuck_consumer c where c.role = 'decisions')
      or not exists (select from ops.live_pod pod where 'decisions' = any (pod.roles))
      then '-- Its decision may be waiting in Kafka, where no pod is reading. Mend CONSUMER_STUCK or NO_POD first.'
    else format('select tgu.resolve_attempt(%L, %L, ''<why>'');', a.attempt_id, f.resolution)
  end as remedy, null as remedy_for_all
from tgu.attempt_in_doubt d,
  lateral (select * from tgu.plan_issue_attempt a where a.attempt_id = d.attempt_id limit 1) a,
  lateral (select p.start_time, p.contact_start from tgu.planned_plan p where p.plan_id = a.plan_id limit 1) p,
  lateral (
    select 'AMBIGUOUS_START', 'STARTED',
      case
        when a.start_error is null then format(
          '%s is blocked: pod %s never reported, and may still send. Check that pod, then look in Zeebe.',
          a.spacecraft_id, a.claimed_by)
        else format('%s is blocked: its process may have started (%s). Look in Zeebe; say NOT_STARTED only if sure.',
          a.spacecraft_id, a.start_error)
      end
    where d.doubt = 'AMBIGUOUS'
    union all
    -- Neither decision is safe to guess: one may send the plan twice, the other hides that it was never sent.
    select 'SILENT_ATTEMPT', '<ACCEPTED or REJECTED>',
      format('%s is blocked: no decision on its plan of %s from process instance %s.', a.spacecraft_id,
        core.iso(date_trunc('second', p.start_time)), coalesce(a.process_instance_key::text, '(key unknown)'))
      || case when a.by_message and a.process_instance_key is null
        then ' A message starts nothing if the deployed process lacks its start event.' else '' end
    where d.doubt = 'SILENT'
  ) f (kind, resolution, detail),
  lateral (select case
    when a.instance_state = 'TERMINATED' then 'The instance was cancelled.'
    when a.incident is not null then 'The instance has an incident: ' || a.incident
    when a.instance_state is not null then format('Camunda shows the instance as %s.', a.instance_state)
    when a.looked_up_at is not null and a.lookup_error is null
      then 'Camunda''s search shows no instance, which proves nothing.'
  end) camunda (says);

create or replace view ops.issuing_finding as
select 'REPEATED_REFUSALS' as kind, p.spacecraft_id as subject,
  (select a.created_at from tgu.plan_issue_attempt a where a.plan_id = p.plan_id and a.attempt_no = 1) as since,
  tgu.cutoff(p.contact_start) as act_by,
  format('Plan %s has come back %s times, last as %s: %s', p.plan_id, last.attempt_no, last.status,
    coalesce(last.decision_reason, last.start_error, 'no reason given')) as detail,
  '-- Mend what the reason names. Attempts go on until act_by; tgu.hold_spacecraft stops them.' as remedy,
  null as remedy_for_all
from (
  select p.plan_id, p.spacecraft_id, p.contact_start from tgu.planned_plan p
  where p.is_planned and p.issue_not_before is not null and p.contact_start > core.now()
    and p.contact_start <= (select core.now() + r.notification_before_start from tgu.settings r)
  union all
  select a.plan_id, a.spacecraft_id, (select p.contact_start from tgu.planned_plan p where p.plan_id = a.plan_id)
  from tgu.plan_issue_attempt a where a.is_open and a.attempt_no > 3) p
join tgu.spacecraft_planning_state s using (spacecraft_id), lateral (
  select * from tgu.plan_issue_attempt a where a.plan_id = p.plan_id and not a.is_open
  order by a.attempt_no desc limit 1) last
where last.attempt_no >= 3 and s.held_at is null

union all
select 'OVERDUE_PLAN', o.spacecraft_id, o.since, tgu.cutoff(o.contact_start), o.detail, remedy.advice, remedy.advice
from (values ('-- Run tgu doctor. Pods issue due plans by themselves once the Zeebe gateway answers.')) remedy (advice),
(
  select i.spacecraft_id, coalesce(missed.since, due.since), coalesce(missed.contact_start, i.contact_start),
    format('Plan %s is due and has not been issued: %s.', i.plan_id,
      case when i.waits_for is null then 'no pod has claimed it' else 'its rebuild has not run' end)
    || coalesce(' Its plans have been expiring unissued since ' || core.iso(missed.contact_start) || '.', '')
  from tgu.next_upload i
  cross join lateral (
    -- A plan may be calculated when it is already due, and then it is late only from that moment.
    select greatest(i.due_at, p.updated_at) as since from tgu.planned_plan p where p.plan_id = i.plan_id limit 1) due
  -- In a long outage each expired plan is followed by a new one, whose own deadline would hide the loss.
  left join lateral (
    select p.contact_start, greatest(p.contact_start - r.notification_before_start, p.created_at) as since
    from tgu.settings r, tgu.planned_plan p
    where p.spacecraft_id = i.spacecraft_id and p.status = 'EXPIRED' and p.cause = 'START_PASSED'
      and p.start_time >= coalesce(
        (select e.end_time from tgu.committed_end e where e.spacecraft_id = i.spacecraft_id), '-infinity')
    order by p.start_time
    limit 1) missed on true
  where i.contact_start <= (select core.now() + r.notification_before_start from tgu.settings r)
    and coalesce(i.waits_for, 'rebuild') = 'rebuild' and i.due_at <= (select core.now())
    and coalesce(missed.since, due.since) < (select core.now() - interval '2 minutes')
  union all
  select a.spacecraft_id, d.since, (select p.contact_start from tgu.planned_plan p where p.plan_id = a.plan_id),
    format('The start of plan %s is unconfirmed (%s). %s', a.plan_id,
      coalesce(a.start_error, format('pod %s has not reported', a.claimed_by)),
      coalesce((select 'It is not sent again while: ' || n.waits_for || '.'
                from tgu.next_resend n where n.attempt_id = a.attempt_id), 'Pods send it again by themselves.'))
  from tgu.attempt_in_doubt d,
    lateral (select * from tgu.plan_issue_attempt a where a.attempt_id = d.attempt_id limit 1) a
  where d.doubt = 'RESENDING'
) o (spacecraft_id, since, contact_start, detail)

union all
select 'HELD', s.spacecraft_id, s.held_at,
  (select tgu.cutoff(min(i.contact_start)) from tgu.next_upload i where i.spacecraft_id = s.spacecraft_id),
  'It gets no plans while this lasts: ' || s.hold_note,
  format('select tgu.resume_spacecraft(%L, ''<why>'');', s.spacecraft_id), null
from tgu.spacecraft_planning_state s
join tgu.spacecraft_snapshot c using (spacecraft_id)
where s.held_at is not null and c.active

union all
select 'ISSUING_OFF', 'fleet',
  (select max(o.acted_at) from core.operator_action o where o.subject = 'tgu.settings.issuing_enabled'), null,
  'No plan is issued. Before you turn issuing on, make sure that no other service issues.',
  'select ops.enable_issuing(''<why>'');', null
from tgu.settings r
where not r.issuing_enabled;

create or replace view ops.supply_finding as
select f.kind, c.spacecraft_id as subject, f.since, e.end_time - r.notification_before_start as act_by, f.detail,
  format('select tgu.request_refresh(%L);', c.spacecraft_id) as remedy, 'select ops.refresh_fleet();' as remedy_for_all
from tgu.settings r, tgu.spacecraft_snapshot c
left join tgu.spacecraft_visibility_snapshot v using (spacecraft_id)
left join core.job refresh on refresh.kind = 'REFRESH' and refresh.key = c.spacecraft_id
left join core.job rebuild on rebuild.kind = 'REBUILD' and rebuild.key = c.spacecraft_id,
  -- The limit keeps the planner from working the end out again for each place that reads it.
  lateral (select e.end_time from tgu.schedule_end e where e.spacecraft_id = c.spacecraft_id limit 1) e,
  lateral (
    select least(r.notification_before_start + r.target_plan_duration, r.external_points_lookahead / 4)) w (warning),
  lateral (
    -- Two readings have been missed. A refresh that fails shows as FAILED_JOB instead, with its cause.
    select 'STALE_PASSES', coalesce(v.fetched_at, c.updated_at),
      coalesce('Its passes were last read at ' || core.iso(date_trunc('second', v.fetched_at)),
        'Its passes were never read')
    where r.external_update_enabled and refresh.last_error is null
      and greatest(v.fetched_at, c.updated_at) + 2 * r.external_update_delay
        < (select core.now() - interval '15 minutes')
    union all
    select 'SCHEDULE_ENDING', coalesce(e.end_time - w.warning, v.updated_at),
      format('%s, and %s.', coalesce('Its last plan ends at ' || core.iso(e.end_time), 'It has no plan'),
        coalesce('its known passes end at ' || core.iso(v.visibility_to), 'ballistics gave no pass'))
    where v.fetched_at is not null and coalesce(e.end_time - w.warning, '-infinity') < (select core.now())
      and (rebuild.msg_id is null or rebuild.requested_at <= (select core.now() - interval '5 minutes'))
  ) f (kind, since, detail)
where c.active;

comment on view ops.attempt_finding is 'Part of ops.findings: open attempts that block their spacecraft.';
comment on view ops.issuing_finding is 'Part of ops.findings: plans that are not getting out.';
comment on view ops.supply_finding is 'Part of ops.findings: spacecraft that are running out of passes or plans.';

commit;
