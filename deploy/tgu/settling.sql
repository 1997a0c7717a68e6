-- What becomes of a plan when its attempt moves on. Callers hold the spacecraft's lock.
begin;

create or replace function tgu.cutoff(p_contact_start timestamptz) returns timestamptz
language sql stable parallel safe
return p_contact_start - (select s.min_reissue_lead from tgu.settings s);
comment on function tgu.cutoff is
  'The cutoff of a plan with this contact: if it returns from then on, it expires.';

create or replace function tgu.advance_attempts(p_attempt_ids uuid[], p_status tgu.attempt_status, p_cause text)
returns void
language plpgsql as $$
declare
  v_now constant timestamptz := core.now();
begin
  if cardinality(p_attempt_ids) > 0 then
    with advanced as (
      update tgu.plan_issue_attempt a
      set status = p_status, cause = p_cause, updated_at = v_now,
          started_at = coalesce(a.started_at, case when p_status = 'STARTED' then v_now end)
      where a.attempt_id = any (p_attempt_ids)
      returning a.plan_id)
    update tgu.planned_plan p
    set status = case p_status when 'STARTED' then 'WAITING_DECISION' else 'START_AMBIGUOUS' end::tgu.plan_status,
        cause = p_cause, updated_at = v_now
    where p.plan_id = any (array(select a.plan_id from advanced a));

    if p_status = 'AMBIGUOUS' then
      perform core.wake('LOOKUP');
    end if;
  end if;
end $$;
comment on function tgu.advance_attempts is 'Makes open attempts STARTED or AMBIGUOUS, and their plans with them.';

create or replace function tgu.promote_next_plans(p_ids text[]) returns void
language plpgsql as $$
declare
  v_now constant timestamptz := core.now();
begin
  update tgu.planned_plan p set issue_not_before = v_now, updated_at = v_now
  from unnest(p_ids) id, lateral (
    select n.plan_id from tgu.planned_plan n
    where n.spacecraft_id = id and n.start_time > v_now and n.contact_start > v_now and n.status = 'PLANNED'
    order by n.start_time
    limit 1) next
  where p.plan_id = next.plan_id;
end $$;
comment on function tgu.promote_next_plans is
  'After an expiry, the next PLANNED plan of each spacecraft takes its turn.';

create or replace function tgu.settle_attempts(p_settlements tgu.settlement[], p_cause text) returns void
language plpgsql as $$
declare
  v_now      constant timestamptz := core.now();
  v_replan   text[];
  v_expired  text[];
  v_returned text[];
  v_freed    text[];
  v_reason   text;
begin
  if coalesce(cardinality(p_settlements), 0) = 0 then
    return;
  end if;

  with attempt as (
    update tgu.plan_issue_attempt a
    set status = s.status, cause = p_cause, finished_at = coalesce(s.finished_at, v_now),
        decision_event_id = s.event_id, decision_reason = s.reason, updated_at = v_now
    from unnest(p_settlements) s
    where a.attempt_id = s.attempt_id
    returning a.plan_id, a.status = 'ACCEPTED' as accepted, a.finished_at,
      (select c.active from tgu.spacecraft_snapshot c where c.spacecraft_id = a.spacecraft_id) as active
  ), plan as (
    update tgu.planned_plan p
    set status = case
          when a.accepted then 'ACCEPTED'
          when not a.active then 'SUPERSEDED'
          when tgu.cutoff(p.contact_start) > v_now then 'PLANNED'
          else 'EXPIRED'
        end::tgu.plan_status,
        accepted_at = case when a.accepted then a.finished_at end,
        issue_not_before = case when a.accepted then p.issue_not_before else v_now end,
        cause = p_cause, updated_at = v_now
    from attempt a
    where p.plan_id = a.plan_id
    returning p.plan_id, p.spacecraft_id, p.start_time, p.status, a.accepted, a.active
  ), state as (
    update tgu.spacecraft_planning_state s
    set active_plan_id = null, active_attempt_id = null,
        current_base_plan_id = case
          when p.accepted and p.start_time > all (
            select base.start_time from tgu.planned_plan base where base.plan_id = s.current_base_plan_id)
          then p.plan_id
          else s.current_base_plan_id
        end,
        chain_version = s.chain_version + p.accepted::integer, revision = s.revision + 1, updated_at = v_now
    from plan p
    where s.spacecraft_id = p.spacecraft_id)
  select array_agg(p.spacecraft_id) filter (where p.active),
    array_agg(p.spacecraft_id) filter (where p.status = 'EXPIRED'),
    array_agg(p.plan_id::text) filter (where not p.accepted),
    array_agg(p.spacecraft_id) filter (where not p.accepted),
    case
      when bool_and(p.accepted) then 'PLAN_ACCEPTED' when bool_or(p.accepted) then 'PLAN_DECIDED' else 'PLAN_RETURNED'
    end
  into v_replan, v_expired, v_returned, v_freed, v_reason
  from plan p;

  if v_returned is not null then
    -- Flags are about committed plans only. One that an operator is dismissing right now is left to them.
    delete from core.flag f
    where f.flag_id = any (array(
      select d.flag_id from core.flag d where d.subject = any (v_returned) for update skip locked));
    perform tgu.promote_next_plans(v_expired);
  end if;
  perform core.enqueue('REBUILD', v_replan, v_reason);
  if v_freed is not null then
    perform tgu.retry_late_acceptances(v_freed);
  end if;
  perform core.wake('ISSUE');
end $$;
comment on function tgu.settle_attempts is
  'Closes open attempts. An accepted plan becomes the base, unless a later one is; '
  'any other returns: PLANNED before the cutoff, else EXPIRED.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.cutoff to tgu_reader;

commit;
