-- What the passing of time does. Each step skips busy spacecraft, and returns how many it dealt with.
begin;

create or replace function tgu.expire_missed_plans(p_limit integer) returns integer
language plpgsql as $$
declare
  v_now     constant timestamptz := core.now();
  v_locked  constant text[] := tgu.lock_free_spacecraft(array(
    select distinct p.spacecraft_id from tgu.planned_plan p where p.is_planned and p.contact_start <= v_now), p_limit);
  v_expired text[];
begin
  with expired as (
    update tgu.planned_plan p set status = 'EXPIRED', cause = 'START_PASSED', updated_at = v_now
    where p.spacecraft_id = any (v_locked) and p.is_planned and p.contact_start <= v_now
    returning p.spacecraft_id)
  select array_agg(distinct spacecraft_id) into v_expired from expired;

  perform tgu.promote_next_plans(v_expired);
  perform tgu.replan(v_expired, 'PLAN_EXPIRED');
  return cardinality(v_locked);
end $$;

create or replace view tgu.overdue_attempt as
select a.attempt_id, a.spacecraft_id, a.status
from tgu.settings r, tgu.plan_issue_attempt a
where a.is_open and case a.status
  when 'STARTING' then a.report_by <= core.now()
    and not exists (select from tgu.next_resend n where n.attempt_id = a.attempt_id)
  else r.decision_timeout is not null
    and (select p.start_time from tgu.planned_plan p where p.plan_id = a.plan_id) + r.decision_timeout <= core.now()
    and not tgu.decision_waits(a.attempt_id)
end;
comment on view tgu.overdue_attempt is
  'Starts that are past their lease and will not be sent again, and attempts past decision_timeout.';

create or replace view tgu.attempt_in_doubt as
select a.attempt_id, a.spacecraft_id, d.doubt, d.since
from tgu.settings r, tgu.plan_issue_attempt a, lateral (
  select 'AMBIGUOUS', least(a.updated_at, a.report_by)
  where a.status = 'AMBIGUOUS'
    or a.status = 'STARTING' and exists (select from tgu.overdue_attempt o where o.attempt_id = a.attempt_id)
  union all
  select 'RESENDING', a.created_at
  where a.resend_at is not null and a.created_at < (select core.now() - interval '2 minutes')
    and exists (select from tgu.next_resend n where n.attempt_id = a.attempt_id)
  union all
  -- Halfway to the plan's contact, so that an operator has time to act; at once if no decision can be expected.
  select 'SILENT', a.started_at
  where a.status = 'STARTED' and (a.incident is not null or a.instance_state = 'TERMINATED'
    or a.started_at + least(r.notification_before_start,
      (select p.contact_start from tgu.planned_plan p where p.plan_id = a.plan_id) - a.started_at) / 2
      <= (select core.now()))
) d (doubt, since)
where a.is_open and not tgu.decision_waits(a.attempt_id);
comment on view tgu.attempt_in_doubt is
  'Open attempts whose start is unknown (AMBIGUOUS) or unconfirmed (RESENDING), or whose decision is late (SILENT).';

create or replace function tgu.close_overdue_attempts(p_limit integer) returns integer
language plpgsql as $$
declare
  v_locked    constant text[] :=
    tgu.lock_free_spacecraft(array(select o.spacecraft_id from tgu.overdue_attempt o), p_limit);
  v_abandoned uuid[];
  v_silent    tgu.settlement[];
begin
  select array_agg(o.attempt_id) filter (where o.status = 'STARTING'),
    array_agg((o.attempt_id, 'FAILED', null, null, 'no decision came')::tgu.settlement)
      filter (where o.status <> 'STARTING')
  into v_abandoned, v_silent
  from tgu.overdue_attempt o
  where o.spacecraft_id = any (v_locked);

  perform tgu.advance_attempts(v_abandoned, 'AMBIGUOUS', 'NO_REPORT');
  perform tgu.settle_attempts(v_silent, 'DECISION_TIMEOUT');
  return cardinality(v_locked);
end $$;

create or replace view tgu.prunable_plan as
select p.plan_id, p.spacecraft_id, p.end_time
from tgu.planned_plan p
join tgu.spacecraft_planning_state s using (spacecraft_id)
where p.plan_id is distinct from s.current_base_plan_id and p.plan_id is distinct from s.active_plan_id;
comment on view tgu.prunable_plan is 'The plans that retention deletes once they have ended long enough ago.';

create or replace function tgu.prune_plans(p_before timestamptz, p_limit integer) returns integer
language plpgsql as $$
declare
  v_ended  uuid[];
  v_locked text[];
  v_pruned integer;
begin
  select array_agg(e.plan_id), tgu.lock_free_spacecraft(array_agg(distinct e.spacecraft_id), p_limit)
  into v_ended, v_locked
  from (select p.* from tgu.prunable_plan p where p.end_time < p_before order by p.end_time limit p_limit) e;

  delete from tgu.planned_plan d
  where d.plan_id = any (array(
    select p.plan_id from tgu.prunable_plan p where p.plan_id = any (v_ended) and p.spacecraft_id = any (v_locked)));
  get diagnostics v_pruned = row_count;
  return v_pruned;
end $$;
comment on function tgu.prune_plans is
  'Deletes ended plans with their attempts, history and event ids; never a base or active plan.';

revoke all on all routines in schema tgu from public;
grant select on tgu.overdue_attempt, tgu.attempt_in_doubt, tgu.prunable_plan to tgu_reader;

commit;
