-- What needs a person in planning. Nothing here reads a plan that has ended, unless its attempt is still open.
-- A remedy that is pasted unread never issues a plan twice: the resolutions that reissue are never the ones shown.
begin;

create or replace view ops.attempt_finding as
select f.kind, a.attempt_id::text as subject, f.since, p.start_time - r.min_reissue_lead as act_by, f.detail,
  format('select tgu.resolve_attempt(%L, %L, ''<why>'');', a.attempt_id, f.resolution) as remedy, null as remedy_for_all
from tgu.settings r, tgu.plan_issue_attempt a,
  lateral (select p.start_time from tgu.planned_plan p where p.plan_id = a.plan_id limit 1) p,
  lateral (
    select 'AMBIGUOUS_START', least(a.updated_at, a.report_by), 'STARTED',
      case
        when a.start_error is null then format(
          '%s is blocked: pod %s never reported, and may still send. Check that pod, then look in Zeebe.',
          a.spacecraft_id, a.claimed_by)
        else format('%s is blocked: its process may have started (%s). Look in Zeebe; say NOT_STARTED only if sure.',
          a.spacecraft_id, a.start_error)
      end
    where a.status = 'AMBIGUOUS' or a.status = 'STARTING' and a.report_by <= (select core.now())
    union all
    -- Half of the time that it had has gone, which leaves the other half to a person.
    -- Neither decision is safe to guess: one may send the plan twice, the other hides that it was never sent.
    select 'SILENT_ATTEMPT', a.started_at, '<ACCEPTED or REJECTED>',
      format('%s is blocked: no decision on its plan of %s from process instance %s.', a.spacecraft_id,
        core.iso(date_trunc('second', p.start_time)), coalesce(a.process_instance_key::text, '(key unknown)'))
    where a.status = 'STARTED'
      and a.started_at + least(p.start_time - a.started_at, r.notification_before_start) / 2 <= (select core.now())
  ) f (kind, since, resolution, detail)
where a.is_open;

create or replace view ops.issuing_finding as
select 'REPEATED_REFUSALS' as kind, p.spacecraft_id as subject,
  (select a.created_at from tgu.plan_issue_attempt a where a.plan_id = p.plan_id and a.attempt_no = 1) as since,
  p.start_time - r.min_reissue_lead as act_by,
  format('Plan %s has come back %s times, last as %s: %s', p.plan_id, last.attempt_no, last.status,
    coalesce(last.decision_reason, last.start_error, 'no reason given')) as detail,
  '-- Mend what the reason names. Attempts go on until act_by; tgu.hold_spacecraft stops them.' as remedy,
  null as remedy_for_all
from tgu.settings r, (
  select p.plan_id, p.spacecraft_id, p.start_time from tgu.planned_plan p
  where p.is_planned and p.issue_not_before is not null and p.start_time > core.now()
    and p.start_time <= (select core.now() + r.notification_before_start from tgu.settings r)
  union all
  select a.plan_id, a.spacecraft_id, (select p.start_time from tgu.planned_plan p where p.plan_id = a.plan_id)
  from tgu.plan_issue_attempt a where a.is_open and a.attempt_no > 3) p
join tgu.spacecraft_planning_state s using (spacecraft_id), lateral (
  select a.attempt_no, a.status, a.decision_reason, a.start_error from tgu.plan_issue_attempt a
  where a.plan_id = p.plan_id and not a.is_open
  order by a.attempt_no desc limit 1) last
where last.attempt_no >= 3 and s.held_at is null

union all
select 'OVERDUE_PLAN', i.spacecraft_id, due.since, i.start_time - r.min_reissue_lead,
  format('Plan %s is due and has not been issued: %s.', i.plan_id,
    case when i.waits_for is null then 'no pod has claimed it' else 'its rebuild has not run' end),
  remedy.advice, remedy.advice
from (values ('-- Run tgu doctor. Pods issue due plans by themselves once the Zeebe gateway answers.')) remedy (advice),
  tgu.settings r, tgu.next_issue i, lateral (
  -- A plan may be calculated when it is already due, and then it is late only from that moment.
  select greatest(i.due_at, p.updated_at) as since from tgu.planned_plan p where p.plan_id = i.plan_id limit 1) due
where i.start_time <= (select core.now() + r.notification_before_start from tgu.settings r)
  and coalesce(i.waits_for, 'rebuild') = 'rebuild' and due.since < (select core.now() - interval '2 minutes')

union all
select 'HELD', s.spacecraft_id, s.held_at,
  (select min(i.start_time) from tgu.next_issue i where i.spacecraft_id = s.spacecraft_id) - r.min_reissue_lead,
  'It gets no plans while this lasts: ' || s.hold_note,
  format('select tgu.resume_spacecraft(%L, ''<why>'');', s.spacecraft_id), null
from tgu.settings r, tgu.spacecraft_planning_state s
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
