-- What an operator may do to spacecraft and plans.
begin;

create or replace function tgu.hold_spacecraft(spacecraft_id text, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_state constant tgu.spacecraft_planning_state := tgu.lock_known_spacecraft(spacecraft_id);
begin
  if v_state.held_at is not null then
    perform core.refuse('TG409', format('%s is already held: %s', spacecraft_id, v_state.hold_note),
      'tgu.resume_spacecraft ends the hold.');
  end if;
  perform core.record_override('hold_spacecraft', spacecraft_id, note);

  update tgu.spacecraft_planning_state s set held_at = core.now(), hold_note = note, updated_at = core.now()
  where s.spacecraft_id = v_state.spacecraft_id;
  perform tgu.replan_fleet('HELD');
end $$;
comment on function tgu.hold_spacecraft is
  'Issues nothing more for a spacecraft. Its open attempt goes on, and so does planning, at the least priority.';

create or replace function tgu.resume_spacecraft(spacecraft_id text, note text default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_state constant tgu.spacecraft_planning_state := tgu.lock_known_spacecraft(spacecraft_id);
begin
  if v_state.held_at is null then
    perform core.refuse('TG409', format('%s is not held', spacecraft_id), 'See tgu.fleet.');
  end if;
  perform core.record_action('resume_spacecraft', spacecraft_id, note);

  update tgu.spacecraft_planning_state s set held_at = null, hold_note = null
  where s.spacecraft_id = v_state.spacecraft_id;
  perform tgu.replan(array[spacecraft_id], 'RESUMED');
  perform tgu.replan_fleet('RESUMED');
end $$;
comment on function tgu.resume_spacecraft is 'Ends a hold.';

create or replace function tgu.rebase(p_spacecraft_id text, p_reason text) returns void
language plpgsql as $$
begin
  update tgu.spacecraft_planning_state s
  set chain_version = s.chain_version + 1, current_base_plan_id = (
    select p.plan_id from tgu.planned_plan p
    where p.spacecraft_id = p_spacecraft_id and p.status = 'ACCEPTED'
    order by p.start_time desc
    limit 1)
  where s.spacecraft_id = p_spacecraft_id;
  perform tgu.replan(array[p_spacecraft_id], p_reason);
end $$;
comment on function tgu.rebase is 'Plans a locked spacecraft anew from whichever accepted plan is now its latest.';

create or replace function tgu.mark_withdrawn(p_plan_id uuid) returns void
language plpgsql as $$
begin
  update tgu.planned_plan p set status = 'REJECTED', cause = 'WITHDRAWN', updated_at = core.now()
  where p.plan_id = p_plan_id;
  update core.flag f set dismissed_at = core.now() where f.subject = p_plan_id::text and f.dismissed_at is null;
end $$;

create or replace function tgu.withdraw_plan(plan_id uuid, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan constant tgu.planned_plan := tgu.lock_plan(plan_id);
begin
  if v_plan.status <> 'ACCEPTED' then
    perform core.refuse('TG409', format('plan %s is %s, not ACCEPTED', plan_id, v_plan.status),
      'tgu.resolve_attempt settles an open attempt; tgu.hold_spacecraft stops a plan from being issued.');
  elsif v_plan.end_time <= core.now() then
    perform core.refuse('TG409', format('plan %s ended at %s', plan_id, core.iso(v_plan.end_time)),
      'See tgu.schedule.');
  end if;
  perform core.record_override('withdraw_plan', plan_id::text, note);

  perform tgu.mark_withdrawn(plan_id);
  perform tgu.rebase(v_plan.spacecraft_id, 'PLAN_WITHDRAWN');
  perform tgu.retry_late_acceptances(array[v_plan.spacecraft_id]);
end $$;
comment on function tgu.withdraw_plan is
  'Says that an accepted plan will not be flown, as after a manoeuvre or safe mode. '
  'Its time is planned anew.';

create or replace function tgu.record_acceptance(attempt_id uuid, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_attempt tgu.plan_issue_attempt;
  v_plan    tgu.planned_plan;
  v_other   tgu.planned_plan;
begin
  perform tgu.lock_attempts(array[attempt_id]);
  select * into v_attempt from tgu.plan_issue_attempt a where a.attempt_id = attempt_id;
  if not found then
    perform core.refuse('TG404', format('there is no attempt %s', quote_nullable(attempt_id)),
      'See ops.attention.', 'attempt_id');
  elsif v_attempt.status not in ('FAILED', 'REJECTED') then
    perform core.refuse('TG409', format('attempt %s is %s, not FAILED or REJECTED', attempt_id, v_attempt.status),
      'tgu.resolve_attempt settles an open attempt.');
  end if;
  perform core.record_override('record_acceptance', attempt_id::text, note);

  select * into v_plan from tgu.planned_plan p where p.plan_id = v_attempt.plan_id;
  for v_other in
    select * from tgu.committed_plans_in(v_plan.spacecraft_id, tstzrange(v_plan.start_time, v_plan.end_time))
  loop
    if v_other.status <> 'ACCEPTED' then
      perform core.refuse('TG409', format('plan %s is %s at the same time', v_other.plan_id, v_other.status),
        'Wait for its decision, or settle its attempt with tgu.resolve_attempt.');
    elsif v_other.plan_id <> v_plan.plan_id then
      perform core.record_action('withdraw_plan', v_other.plan_id::text, note);
      perform tgu.mark_withdrawn(v_other.plan_id);
    end if;
  end loop;

  perform tgu.accept_closed_attempt((attempt_id, 'ACCEPTED', null,
    (select u.event_id from tgu.unapplied_acceptance u where u.attempt_id = attempt_id limit 1), note));
end $$;
comment on function tgu.record_acceptance is
  'Says that the spacecraft flies the plan of an attempt that was closed as FAILED or REJECTED. '
  'Accepted plans that overlap it are withdrawn.';

create or replace function tgu.adopt_plan(
  plan_id uuid, spacecraft_id text, start_time timestamptz, end_time timestamptz, kpp_id text, note text) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_twin       tgu.planned_plan;
  v_was_issued boolean;
  v_other      tgu.planned_plan;
  v_adopted    tgu.planned_plan;
begin
  perform tgu.lock_known_spacecraft(spacecraft_id);
  if num_nulls(plan_id, start_time, end_time, kpp_id) > 0
    or end_time <= start_time or not isfinite(start_time) or not isfinite(end_time)
  then
    perform core.refuse('TG422', format('plan %s needs an id, a station, and an end after its start', plan_id),
      null, 'end_time');
  end if;

  -- Two services often arrive at the same plan.
  select * into v_twin from tgu.planned_plan p
  where (p.spacecraft_id, p.start_time, p.end_time, p.kpp_id) = (spacecraft_id, start_time, end_time, kpp_id);
  v_was_issued := exists (select from tgu.plan_issue_attempt a where a.plan_id = v_twin.plan_id);

  if v_twin.adopted and (v_twin.plan_id = plan_id or v_was_issued) then
    return 'ALREADY_ADOPTED';
  elsif plan_id is distinct from v_twin.plan_id and exists (select from tgu.planned_plan p where p.plan_id = plan_id)
  then
    perform core.refuse('TG409', format('the id %s already names another plan', plan_id),
      'See tgu.planned_plan.', 'plan_id');
  end if;

  select * into v_other from tgu.committed_plans_in(spacecraft_id, tstzrange(start_time, end_time));
  if found then
    perform core.refuse('TG409', format('plan %s overlaps plan %s, which is %s', plan_id, v_other.plan_id,
      v_other.status), 'Withdraw that plan, or settle its attempt, if it will not be flown. See tgu.schedule.');
  end if;
  perform core.record_override('adopt_plan', plan_id::text, note);

  if v_was_issued or v_twin.adopted or v_twin.plan_id = plan_id then
    -- Its attempts, its history and any decision that is still to come name the stored id.
    update tgu.planned_plan p
    set status = 'ACCEPTED', cause = 'ADOPTED', accepted_at = core.now(), adopted = true,
        superseded_by_plan_id = null, updated_at = core.now()
    where p.plan_id = v_twin.plan_id
    returning p.* into v_adopted;
    if v_twin.plan_id <> plan_id then
      raise notice 'plan % is known here as %, and keeps that id', plan_id, v_twin.plan_id;
    end if;
  else
    -- Superseded first, so that readers of plan events learn that it has gone.
    update tgu.planned_plan p set status = 'SUPERSEDED', cause = 'ADOPTED', superseded_by_plan_id = plan_id
    where p.plan_id = v_twin.plan_id and p.is_planned;
    delete from tgu.planned_plan p where p.plan_id = v_twin.plan_id;
    update tgu.planned_plan p set superseded_by_plan_id = plan_id
    where p.spacecraft_id = spacecraft_id and p.superseded_by_plan_id = v_twin.plan_id;

    insert into tgu.planned_plan as p (
      plan_id, spacecraft_id, start_time, end_time, kpp_id, status, cause, accepted_at, adopted)
    values (plan_id, spacecraft_id, start_time, end_time, kpp_id, 'ACCEPTED', 'ADOPTED', core.now(), true)
    returning p.* into v_adopted;
  end if;

  perform tgu.plan_around(v_adopted);
  return 'ADOPTED';
end $$;
comment on function tgu.adopt_plan is
  'Takes over a plan that another service got accepted, under its own id unless the same plan was issued here. '
  'Returns ADOPTED or ALREADY_ADOPTED.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.hold_spacecraft, tgu.resume_spacecraft, tgu.withdraw_plan, tgu.record_acceptance,
  tgu.adopt_plan to tgu_operator;

commit;
