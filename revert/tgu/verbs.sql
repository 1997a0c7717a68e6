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
end $$;
comment on function tgu.hold_spacecraft is 'Issues nothing more for a spacecraft. Planning and its open attempt go on.';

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

  update tgu.planned_plan p set status = 'REJECTED', cause = 'WITHDRAWN', updated_at = core.now()
  where p.plan_id = v_plan.plan_id;
  update core.flag f set dismissed_at = core.now() where f.subject = v_plan.plan_id::text and f.dismissed_at is null;
  perform tgu.rebase(v_plan.spacecraft_id, 'PLAN_WITHDRAWN');
end $$;
comment on function tgu.withdraw_plan is
  'Says that an accepted plan will not be flown, as after a manoeuvre or safe mode. '
  'Its time is planned anew, unless a committed plan follows it.';

create or replace function tgu.adopt_plan(
  plan_id uuid, spacecraft_id text, start_time timestamptz, end_time timestamptz, kpp_id text, note text) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_state constant tgu.spacecraft_planning_state := tgu.lock_known_spacecraft(spacecraft_id);
  v_other tgu.planned_plan;
begin
  if num_nulls(plan_id, start_time, end_time, kpp_id) > 0
    or end_time <= start_time or not isfinite(start_time) or not isfinite(end_time)
  then
    perform core.refuse('TG422', format('plan %s needs an id, a station, and an end after its start', plan_id),
      null, 'end_time');
  end if;

  select * into v_other from tgu.planned_plan p where p.plan_id = plan_id;
  if v_other.adopted and (v_other.spacecraft_id, v_other.start_time, v_other.end_time, v_other.kpp_id)
    = (spacecraft_id, start_time, end_time, kpp_id)
  then
    return 'ALREADY_ADOPTED';
  elsif found then
    perform core.refuse('TG409', format('the id %s already names another plan', plan_id),
      'See tgu.planned_plan.', 'plan_id');
  elsif v_state.active_attempt_id is not null then
    perform core.refuse('TG409', format('attempt %s of %s is open', v_state.active_attempt_id, spacecraft_id),
      'Adopt plans while issuing_enabled is off, or settle that attempt first.');
  end if;

  select * into v_other from tgu.planned_plan p
  where p.spacecraft_id = spacecraft_id and p.start_time < end_time and p.end_time > start_time
    and (p.is_committed or (p.start_time, p.end_time, p.kpp_id) = (start_time, end_time, kpp_id)
      and (p.adopted or exists (select from tgu.plan_issue_attempt a where a.plan_id = p.plan_id)));
  if found then
    perform core.refuse('TG409',
      format('plan %s overlaps plan %s, which was issued and is %s', plan_id, v_other.plan_id, v_other.status),
      'See tgu.schedule.');
  end if;
  perform core.record_override('adopt_plan', plan_id::text, note);

  -- In a shadow run both services often arrive at the same plan. Ours was never issued, so it yields its key.
  delete from tgu.planned_plan p
  where p.spacecraft_id = spacecraft_id and (p.start_time, p.end_time, p.kpp_id) = (start_time, end_time, kpp_id)
  returning p.* into v_other;
  update tgu.planned_plan p set superseded_by_plan_id = plan_id
  where p.spacecraft_id = spacecraft_id and p.superseded_by_plan_id = v_other.plan_id;

  insert into tgu.planned_plan (
    plan_id, spacecraft_id, start_time, end_time, kpp_id, status, cause, accepted_at, adopted)
  values (plan_id, spacecraft_id, start_time, end_time, kpp_id, 'ACCEPTED', 'ADOPTED', core.now(), true);

  update tgu.planned_plan p
  set status = 'SUPERSEDED', cause = 'ADOPTED', superseded_by_plan_id = plan_id, updated_at = core.now()
  where p.spacecraft_id = spacecraft_id and p.start_time < end_time and p.is_planned;

  perform tgu.rebase(spacecraft_id, 'PLAN_ADOPTED');
  return 'ADOPTED';
end $$;
comment on function tgu.adopt_plan is
  'Takes over a plan that another service got accepted, under its own id. Returns ADOPTED or ALREADY_ADOPTED.';

drop function tgu.record_acceptance, tgu.mark_withdrawn;

revoke all on all routines in schema tgu from public;
grant execute on function tgu.hold_spacecraft, tgu.resume_spacecraft, tgu.withdraw_plan, tgu.adopt_plan to tgu_operator;

commit;
