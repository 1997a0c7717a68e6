-- An ACCEPTED for an attempt that was given up: the spacecraft has that plan, whatever was planned since.
begin;

create or replace function tgu.was_given_up(p_attempt tgu.plan_issue_attempt) returns boolean
language sql immutable parallel safe
return (p_attempt).status = 'FAILED' or (p_attempt).status = 'REJECTED' and (p_attempt).cause = 'OPERATOR';
comment on function tgu.was_given_up is 'Whether an attempt was closed as not accepted, and not by its own decision.';

create or replace function tgu.plan_around(p_plan tgu.planned_plan) returns void
language plpgsql as $$
begin
  update tgu.planned_plan p
  set status = 'SUPERSEDED', cause = p_plan.cause, superseded_by_plan_id = p_plan.plan_id, updated_at = core.now()
  where p.spacecraft_id = p_plan.spacecraft_id and p.is_planned and p.start_time < p_plan.end_time
    and (p.end_time > p_plan.start_time or p_plan.adopted);

  perform tgu.rebase(p_plan.spacecraft_id, case when p_plan.adopted then 'PLAN_ADOPTED' else 'PLAN_ACCEPTED' end);
end $$;
comment on function tgu.plan_around is
  'For a plan that became ACCEPTED out of turn: supersedes the PLANNED ones that overlap it, and plans anew. '
  'An adopted plan supersedes the earlier ones too, because another service has planned that time.';

create or replace function tgu.accept_closed_attempt(p_settlement tgu.settlement) returns void
language plpgsql as $$
declare
  v_now  constant timestamptz := core.now();
  v_plan tgu.planned_plan;
begin
  with attempt as (
    update tgu.plan_issue_attempt a
    set status = 'ACCEPTED', cause = 'LATE_DECISION', finished_at = coalesce(p_settlement.finished_at, v_now),
        decision_event_id = p_settlement.event_id, decision_reason = p_settlement.reason, updated_at = v_now
    where a.attempt_id = p_settlement.attempt_id
    returning a.plan_id, a.finished_at)
  update tgu.planned_plan p
  set status = 'ACCEPTED', cause = 'LATE_DECISION', accepted_at = a.finished_at, superseded_by_plan_id = null,
      updated_at = v_now
  from attempt a
  where p.plan_id = a.plan_id
  returning p.* into v_plan;

  update core.flag f set dismissed_at = v_now
  where f.flag_id = any (array(
    select d.flag_id from core.flag d
    where d.subject = p_settlement.attempt_id::text and d.kind = 'CONTRADICTING_DECISION' and d.dismissed_at is null
    for no key update skip locked));

  perform tgu.review_committed_plans(array[v_plan.spacecraft_id]);
  perform tgu.plan_around(v_plan);
end $$;

create or replace function tgu.apply_late_acceptance(p_settlement tgu.settlement) returns boolean
language plpgsql as $$
begin
  perform from tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id)
  where a.attempt_id = p_settlement.attempt_id and tgu.was_given_up(a) and p.status <> 'REJECTED'
    and not exists (select from tgu.committed_plans_in(p.spacecraft_id, tstzrange(p.start_time, p.end_time)));
  if not found then
    return false;
  end if;
  perform tgu.accept_closed_attempt(p_settlement);
  return true;
end $$;
comment on function tgu.apply_late_acceptance is
  'Accepts a locked attempt that was given up, unless its plan was withdrawn or a committed plan overlaps it.';

create or replace view tgu.unapplied_acceptance as
select f.flag_id, a.attempt_id, a.plan_id, a.spacecraft_id, e.event_id, e.reason
from core.flag f, lateral (
  select a.attempt_id, a.plan_id, a.spacecraft_id from tgu.plan_issue_attempt a
  where a.attempt_id = case f.kind when 'CONTRADICTING_DECISION' then f.subject::uuid end and tgu.was_given_up(a)
  limit 1) a, lateral (
  select e.event_id, e.reason from tgu.processed_plan_decision_event e
  where e.attempt_id = a.attempt_id and e.decision = 'ACCEPTED' order by e.received_at limit 1) e
where f.dismissed_at is null and f.kind = 'CONTRADICTING_DECISION';
comment on view tgu.unapplied_acceptance is
  'Late acceptances that a committed plan kept from being applied, and that nobody has dismissed.';

create or replace function tgu.retry_late_acceptances(p_ids text[]) returns void
language plpgsql as $$
declare
  v_late tgu.settlement;
begin
  for v_late in
    select u.attempt_id, 'ACCEPTED'::tgu.attempt_status, null::timestamptz, u.event_id, u.reason
    from tgu.unapplied_acceptance u
    where u.spacecraft_id = any (p_ids) order by u.flag_id desc
  loop
    perform tgu.apply_late_acceptance(v_late);
  end loop;
end $$;
comment on function tgu.retry_late_acceptances is
  'For locked spacecraft that have one committed plan fewer, which may have been all that stood in the way.';

revoke all on all routines in schema tgu from public;
grant select on tgu.unapplied_acceptance to tgu_reader;
grant execute on function tgu.was_given_up to tgu_reader;

commit;
