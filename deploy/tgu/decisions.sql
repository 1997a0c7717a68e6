-- Decisions, from Kafka or from a person. None of them ever starts an attempt.
begin;

create or replace function tgu.decision_waits(p_attempt_id uuid) returns boolean
language sql stable
begin atomic
  select exists (select from core.waiting_message m where m.role = 'decisions' and m.order_key = p_attempt_id::text);
end;
comment on function tgu.decision_waits is 'Whether a decision on this attempt has come, and waits for a lock.';

create or replace function tgu.guard_decision_by_hand(p_attempt tgu.plan_issue_attempt) returns void
language plpgsql as $$
begin
  if p_attempt.status = 'STARTING' and p_attempt.report_by > core.now() then
    perform core.refuse('TG409',
      format('%s may be starting attempt %s right now', p_attempt.claimed_by, p_attempt.attempt_id),
      format('Wait for its report, or until %s.', core.iso(p_attempt.report_by)));
  elsif p_attempt.is_open and tgu.decision_waits(p_attempt.attempt_id) then
    perform core.refuse('TG409',
      format('a decision on attempt %s has come, and waits to be applied', p_attempt.attempt_id),
      'It applies by itself once its spacecraft is free. If you have a transaction open, end it.');
  end if;
end $$;
comment on function tgu.guard_decision_by_hand is
  'Refuses to let a person settle a locked attempt whose true outcome is on its way.';

create or replace function tgu.take_decisions(p_decisions tgu.decision[], p_by_hand boolean)
returns table (item integer, outcome text, error_class text, cause text)
language plpgsql as $$
declare
  v_outcomes  text[];
  v_causes    text[];
  v_applied   tgu.settlement[];
  v_stale     tgu.decision[];
  v_late      integer[];
  v_position  integer;
begin
  perform core.commit_durably();
  perform tgu.lock_attempts(array(select d.attempt_id from unnest(p_decisions) d));
  if p_by_hand then
    perform tgu.guard_decision_by_hand(a)
    from unnest(p_decisions) d
    join tgu.plan_issue_attempt a using (attempt_id, plan_id, spacecraft_id);
  end if;

  with message as (
    select d.*, d.ordinality as position, a.is_open, tgu.was_given_up(a) as was_given_up,
      case
        when d.event_id is null or d.decision is null or d.decision not in ('ACCEPTED', 'REJECTED') then 'INVALID'
        when a.attempt_id is null then 'UNKNOWN_ATTEMPT'
        when (a.plan_id, a.spacecraft_id) is distinct from (d.plan_id, d.spacecraft_id) then 'MISMATCH'
      end as fault,
      a.plan_id as true_plan_id, a.spacecraft_id as true_spacecraft_id
    from unnest(p_decisions) with ordinality d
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
    array_agg(p_decisions[j.position]) filter (where j.verdict = 'STALE'),
    array_agg(j.position) filter (where j.verdict = 'STALE' and j.decision = 'ACCEPTED' and j.was_given_up)
  into v_outcomes, v_causes, v_applied, v_stale, v_late
  from judged j;

  if p_by_hand then
    perform core.record_action('apply_decision', d.attempt_id::text, concat_ws(': ', d.decision, d.reason))
    from unnest(p_decisions) with ordinality d
    where v_outcomes[d.ordinality] in ('APPLIED', 'STALE');
  end if;

  if v_late is not null then
    -- Each late acceptance asks for a rebuild of its own, so the batch's jobs are locked first, in their order.
    perform from core.job j
    where j.kind = 'REBUILD' and j.key = any (array(
      select a.spacecraft_id from unnest(p_decisions) d join tgu.plan_issue_attempt a using (attempt_id)))
    order by j.key
    for no key update;
  end if;
  perform tgu.settle_attempts(v_applied, 'DECISION');
  foreach v_position in array coalesce(v_late, '{}') loop
    if tgu.apply_late_acceptance((
      select (d.attempt_id, 'ACCEPTED', d.decision_time, d.event_id, d.reason)::tgu.settlement
      from unnest(p_decisions[v_position:v_position]) d))
    then
      v_outcomes[v_position] := 'APPLIED';
    end if;
  end loop;

  perform core.raise_flag('CONTRADICTING_DECISION', a.attempt_id::text,
    format('%s came for an attempt of %s that was already %s', d.decision, a.spacecraft_id, a.status),
    (select p.contact_start from tgu.planned_plan p where p.plan_id = a.plan_id))
  from unnest(v_stale) d
  join tgu.plan_issue_attempt a on a.attempt_id = d.attempt_id
  where d.decision <> a.status::text;

  return query
  select o.position::integer, o.verdict, case when o.why is not null then o.verdict end, o.why
  from unnest(v_outcomes, v_causes) with ordinality o (verdict, why, position);
end $$;
comment on function tgu.take_decisions is 'Applies a batch. Decisions made by hand are guarded and recorded.';

create or replace function tgu.apply_decisions(p_decisions jsonb)
returns table (item integer, outcome text, error_class text, cause text)
language plpgsql security definer set search_path = pg_catalog, pg_temp set enable_seqscan = off set jit = off as $$
declare
  -- current_user would name the owner here.
  v_caller constant name := coalesce(nullif(current_setting('role'), 'none'), session_user);
begin
  return query select * from tgu.take_decisions(
    array(select jsonb_populate_recordset(null::tgu.decision, p_decisions)),
    not pg_has_role(v_caller, 'tgu_bridge', 'member'));
end $$;
comment on function tgu.apply_decisions is
  'Applies a batch and returns each outcome. A row with an error_class can never be applied: it is a dead letter. '
  'From any role but tgu_bridge, each decision is guarded and recorded as in tgu.apply_decision.';

create or replace function tgu.apply_decision(
  event_id uuid, spacecraft_id text, plan_id uuid, attempt_id uuid, decision text,
  decision_time timestamptz default null, reason text default null) returns text
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_result record;
begin
  select * into v_result from tgu.take_decisions(
    array[(event_id, spacecraft_id, plan_id, attempt_id, upper(decision), decision_time, reason)::tgu.decision], true);
  if v_result.outcome = 'INVALID' then
    perform core.refuse('TG422', v_result.cause, 'Use gen_random_uuid() for a new event.', 'decision');
  end if;
  return v_result.outcome;
end $$;
comment on function tgu.apply_decision is
  'One decision by hand, on an attempt that no pod is still starting. '
  'Returns APPLIED, DUPLICATE, STALE, UNKNOWN_ATTEMPT or MISMATCH.';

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
    perform core.refuse('TG409', format('attempt %s is already %s', v_id, v_attempt.status),
      'See tgu.history. If its plan was accepted after all, use tgu.record_acceptance.');
  elsif v_attempt.status = 'STARTED' and v_resolution in ('STARTED', 'NOT_STARTED') then
    perform core.refuse('TG409', format('attempt %s is known to have started', v_id),
      'Resolve it as ACCEPTED or REJECTED.');
  end if;

  perform tgu.guard_decision_by_hand(v_attempt);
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
grant execute on function tgu.decision_waits to tgu_reader;
grant execute on function tgu.resolve_attempt to tgu_operator;

commit;
