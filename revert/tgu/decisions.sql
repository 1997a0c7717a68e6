-- Decisions, from Kafka or from a person. None of them ever starts an attempt.
begin;

create or replace function tgu.apply_decisions(p_decisions jsonb)
returns table (item integer, outcome text, error_class text, cause text)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_decisions constant tgu.decision[] := array(select jsonb_populate_recordset(null::tgu.decision, p_decisions));
  v_outcomes  text[];
  v_causes    text[];
  v_applied   tgu.settlement[];
  v_stale     tgu.decision[];
begin
  perform core.commit_durably();
  perform tgu.lock_attempts(array(select d.attempt_id from unnest(v_decisions) d));

  with message as (
    select d.*, d.ordinality as position, a.is_open,
      case
        when d.event_id is null or d.decision is null or d.decision not in ('ACCEPTED', 'REJECTED') then 'INVALID'
        when a.attempt_id is null then 'UNKNOWN_ATTEMPT'
        when (a.plan_id, a.spacecraft_id) is distinct from (d.plan_id, d.spacecraft_id) then 'MISMATCH'
      end as fault,
      a.plan_id as true_plan_id, a.spacecraft_id as true_spacecraft_id
    from unnest(v_decisions) with ordinality d
    left join tgu.plan_issue_attempt a on a.attempt_id = d.attempt_id
  ), recorded as (
    -- The primary key is what tells a new event from one that another transaction has just seen.
    insert into tgu.processed_plan_decision_event (event_id, attempt_id, decision, reason)
    select distinct on (m.event_id) m.event_id, m.attempt_id, m.decision::tgu.attempt_status, m.reason
    from message m
    where m.fault is null
    order by m.event_id, m.position
    on conflict do nothing
    returning event_id
  ), sighted as (
    select m.*, m.event_id in (select r.event_id from recorded r) as is_new_event,
      min(m.position) filter (where m.fault is null) over (partition by m.event_id) as first_position
    from message m
  ), judged as (
    -- As if one by one: the first sound message uses up its event id, and the first new one settles its attempt.
    select s.*,
      case
        when s.position > s.first_position then 'DUPLICATE'
        when s.fault is not null then coalesce(
          (select 'DUPLICATE' from tgu.processed_plan_decision_event e where e.event_id = s.event_id), s.fault)
        when not s.is_new_event then 'DUPLICATE'
        when s.is_open and s.position = min(s.position)
          filter (where s.is_new_event and s.position = s.first_position) over (partition by s.attempt_id)
          then 'APPLIED'
        else 'STALE'
      end as verdict
    from sighted s
    order by s.position)
  select array_agg(j.verdict),
    array_agg(case j.verdict
      when 'INVALID' then 'a decision needs an event id, and is ACCEPTED or REJECTED'
      when 'UNKNOWN_ATTEMPT' then format('there is no attempt %s', j.attempt_id)
      when 'MISMATCH' then
        format('attempt %s belongs to plan %s of %L', j.attempt_id, j.true_plan_id, j.true_spacecraft_id)
    end),
    array_agg((j.attempt_id, j.decision::tgu.attempt_status, j.decision_time, j.event_id, j.reason)::tgu.settlement)
      filter (where j.verdict = 'APPLIED'),
    array_agg(v_decisions[j.position]) filter (where j.verdict = 'STALE')
  into v_outcomes, v_causes, v_applied, v_stale
  from judged j;

  perform tgu.settle_attempts(v_applied, 'DECISION');

  perform core.raise_flag('CONTRADICTING_DECISION', a.attempt_id::text,
    format('%s came for an attempt of %s that was already %s', d.decision, a.spacecraft_id, a.status),
    (select p.start_time from tgu.planned_plan p where p.plan_id = a.plan_id))
  from unnest(v_stale) d
  join tgu.plan_issue_attempt a on a.attempt_id = d.attempt_id
  where d.decision <> a.status::text;

  return query
  select o.position::integer, o.verdict, case when o.why is not null then o.verdict end, o.why
  from unnest(v_outcomes, v_causes) with ordinality o (verdict, why, position);
end $$;
comment on function tgu.apply_decisions is
  'Applies a batch and returns each outcome. A row with an error_class can never be applied: it is a dead letter.';

create or replace function tgu.apply_decision(
  event_id uuid, spacecraft_id text, plan_id uuid, attempt_id uuid, decision text,
  decision_time timestamptz default null, reason text default null) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_result record;
begin
  select * into v_result from tgu.apply_decisions(jsonb_build_array(
    (event_id, spacecraft_id, plan_id, attempt_id, upper(decision), decision_time, reason)::tgu.decision));
  if v_result.outcome = 'INVALID' then
    perform core.refuse('TG422', v_result.cause, 'Use gen_random_uuid() for a new event.', 'decision');
  elsif v_result.outcome = 'APPLIED' then
    perform core.record_action('apply_decision', attempt_id::text, concat_ws(': ', upper(decision), reason));
  end if;
  return v_result.outcome;
end $$;
comment on function tgu.apply_decision is
  'One decision, as from Kafka. Returns APPLIED, DUPLICATE, STALE, UNKNOWN_ATTEMPT or MISMATCH.';

create or replace function tgu.resolve_attempt(attempt_id uuid, resolution text, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_id         constant uuid := attempt_id;
  v_resolution constant text := upper(resolution);
  v_attempt    tgu.plan_issue_attempt;
begin
  if v_resolution is null or v_resolution not in ('STARTED', 'NOT_STARTED', 'ACCEPTED', 'REJECTED') then
    perform core.refuse('TG422', format('%s is no resolution', quote_nullable(resolution)),
      'Use STARTED, NOT_STARTED, ACCEPTED or REJECTED.', 'resolution');
  end if;

  perform tgu.lock_attempts(array[v_id]);
  select * into v_attempt from tgu.plan_issue_attempt a where a.attempt_id = v_id;
  if not found then
    perform core.refuse('TG404', format('there is no attempt %s', quote_nullable(v_id)),
      'See ops.attention.', 'attempt_id');
  elsif not v_attempt.is_open then
    perform core.refuse('TG409', format('attempt %s is already %s', v_id, v_attempt.status), 'See tgu.history.');
  elsif v_attempt.status = 'STARTING' and v_attempt.report_by > core.now() then
    perform core.refuse('TG409', format('%s may be starting attempt %s right now', v_attempt.claimed_by, v_id),
      format('Wait for its report, or until %s.', core.iso(v_attempt.report_by)));
  elsif v_attempt.status = 'STARTED' and v_resolution in ('STARTED', 'NOT_STARTED') then
    perform core.refuse('TG409', format('attempt %s is known to have started', v_id),
      'Resolve it as ACCEPTED or REJECTED.');
  end if;

  perform core.record_override('resolve_attempt ' || v_resolution, v_id::text, note);
  if v_resolution = 'STARTED' then
    perform tgu.advance_attempts(array[v_id], 'STARTED', 'OPERATOR');
  else
    perform tgu.settle_attempts(
      array[
        (v_id, replace(v_resolution, 'NOT_STARTED', 'FAILED')::tgu.attempt_status, null, null, note)::tgu.settlement],
      'OPERATOR');
  end if;
end $$;
comment on function tgu.resolve_attempt is
  'Settles an ambiguous or silent attempt with what you found out: STARTED, NOT_STARTED, ACCEPTED or REJECTED.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.apply_decisions, tgu.apply_decision to tgu_bridge, tgu_operator;
grant execute on function tgu.resolve_attempt to tgu_operator;

drop function tgu.take_decisions;
drop function tgu.guard_decision_by_hand;
drop function tgu.decision_waits;

commit;
