-- Which plan is due, and the claim that commits an attempt before Zeebe is called.
-- Here and in the pod's other calls plans are generic, because planning these queries costs more than running them.
begin;

create or replace view tgu.next_issue as
select p.spacecraft_id, p.plan_id, p.start_time,
  greatest(
    p.start_time - r.notification_before_start,
    p.issue_not_before,
    last.created_at + r.min_attempt_interval * 2 ^ least(last.attempt_no - 1, 16)) as due_at,
  case
    when not c.active then 'inactive'
    when not r.issuing_enabled then 'issuing off'
    when s.held_at is not null then 'held'
    when s.active_attempt_id is not null then 'open attempt'
    when (select j.msg_id is not null and j.last_error is null
          from core.job j where j.kind = 'REBUILD' and j.key = p.spacecraft_id) then 'rebuild'
  end as waits_for,
  coalesce(last.attempt_no, 0) as attempts
from tgu.settings r, tgu.planned_plan p
join tgu.spacecraft_planning_state s using (spacecraft_id)
join tgu.spacecraft_snapshot c using (spacecraft_id)
left join lateral (
  select a.attempt_no, a.created_at from tgu.plan_issue_attempt a
  where a.plan_id = p.plan_id order by a.attempt_no desc limit 1) last on true
where p.is_planned and p.start_time > core.now() and p.start_time = (
  select min(e.start_time) from tgu.planned_plan e
  where e.spacecraft_id = p.spacecraft_id and e.start_time > core.now() and e.status = 'PLANNED');
comment on view tgu.next_issue is
  'Each spacecraft''s earliest future PLANNED plan. It is issued at due_at, unless waits_for names what stops it.';

create type tgu.start_order as (
  attempt_id uuid, plan_id uuid, spacecraft_id text, start_time timestamptz, end_time timestamptz, kpp_id text,
  late_seconds double precision, start_within_seconds double precision);
comment on type tgu.start_order is
  'One process to start. A pod that was frozen for longer than start_within_seconds reports NOT_SENT instead.';

drop function tgu.open_attempts, tgu.claim_due_plans, tgu.recover_claim, tgu.claim_plan, tgu.claim_resends,
  tgu.process_start;
drop view tgu.next_upload, tgu.coming_upload, tgu.next_resend, tgu.waiting_late_decision;

create or replace function tgu.start_order(
  p_attempt tgu.plan_issue_attempt, p_plan tgu.planned_plan, p_due_at timestamptz)
returns tgu.start_order
language sql stable
return row(
  (p_attempt).attempt_id, (p_plan).plan_id, (p_plan).spacecraft_id,
  (p_plan).start_time, (p_plan).end_time, (p_plan).kpp_id,
  date_part('epoch', core.now() - p_due_at),
  date_part('epoch', least((p_attempt).report_by, (p_plan).start_time) - core.now()))::tgu.start_order;

create or replace function tgu.open_attempts(p_issues tgu.next_issue[], p_worker text, p_claim uuid, p_cause text)
returns setof tgu.start_order
language plpgsql as $$
declare
  v_now       constant timestamptz := core.now();
  v_report_by constant timestamptz := (select v_now + s.worker_lock_ttl from core.settings s);
begin
  perform core.commit_durably();

  return query
  with attempt as (
    insert into tgu.plan_issue_attempt as a (plan_id, spacecraft_id, attempt_no, cause, claim, claimed_by, report_by)
    select i.plan_id, i.spacecraft_id, i.attempts + 1, p_cause, p_claim, p_worker, v_report_by from unnest(p_issues) i
    returning a as whole, a.attempt_id, a.plan_id, a.spacecraft_id
  ), state as (
    update tgu.spacecraft_planning_state s
    set active_plan_id = a.plan_id, active_attempt_id = a.attempt_id, revision = s.revision + 1, updated_at = v_now
    from attempt a
    where s.spacecraft_id = a.spacecraft_id)
  update tgu.planned_plan p set status = 'ISSUING', cause = p_cause, updated_at = v_now
  from attempt a join unnest(p_issues) i using (plan_id)
  where p.plan_id = a.plan_id
  returning (tgu.start_order(a.whole, p, i.due_at)).*;
end $$;

create or replace function tgu.seconds_until_issue() returns double precision
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now     constant timestamptz := core.now();
  -- Pods look again at least this often, so later plans need not be read.
  v_horizon constant timestamptz := (
    select v_now + s.notification_before_start + '1 minute' from tgu.settings s where s.issuing_enabled);
begin
  -- The first branch stops at the first due plan, so a backlog is not read whole before each claim.
  return date_part('epoch', coalesce(
    (select i.due_at from tgu.next_issue i
     where i.start_time <= v_horizon and i.waits_for is null and i.due_at <= v_now order by i.start_time limit 1),
    (select min(i.due_at) from tgu.next_issue i where i.start_time <= v_horizon and i.waits_for is null)) - v_now);
end $$;
comment on function tgu.seconds_until_issue is
  'How long a pod may sleep before a plan is due; null for a minute or more.';

create or replace function tgu.claim_due_plans(p_worker text, p_limit integer, p_claim uuid default gen_random_uuid())
returns setof tgu.start_order
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now     constant timestamptz := core.now();
  v_horizon constant timestamptz := (select v_now + s.notification_before_start from tgu.settings s);
  v_locked  text[];
  v_issues  tgu.next_issue[];
begin
  perform pg_advisory_xact_lock(uuid_hash_extended(p_claim, 0));

  v_locked := array(
    select s.spacecraft_id
    from tgu.next_issue i join tgu.spacecraft_planning_state s using (spacecraft_id)
    where i.start_time <= v_horizon and i.due_at <= v_now and i.waits_for is null
    order by i.start_time
    limit p_limit
    for no key update of s skip locked);

  -- Asked again under the lock: the first answer may be from before another pod's commit.
  v_issues := array(
    select i from tgu.next_issue i
    where i.spacecraft_id = any (v_locked) and i.start_time <= v_horizon and i.due_at <= v_now and i.waits_for is null);

  if v_issues <> '{}' then
    return query select * from tgu.open_attempts(v_issues, p_worker, p_claim, 'DUE');
  end if;
end $$;
comment on function tgu.claim_due_plans is 'Opens an attempt for up to a number of due plans, soonest start first.';

create or replace function tgu.recover_claim(p_claim uuid) returns setof tgu.start_order
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  -- Waits for the claim itself, if the server is still working on it.
  perform pg_advisory_xact_lock(uuid_hash_extended(p_claim, 0));
  perform core.commit_durably();

  -- One that has become AMBIGUOUS meanwhile is past its lease, so the pod will report it as NOT_SENT.
  return query
  select (tgu.start_order(a, p, a.created_at)).*
  from tgu.plan_issue_attempt a
  join tgu.planned_plan p using (plan_id)
  where a.is_open and a.claim = p_claim and a.status in ('STARTING', 'AMBIGUOUS');
end $$;
comment on function tgu.recover_claim is
  'Gives a pod that lost the reply to its claim the attempts that the claim opened.';

create or replace function tgu.claim_plan(p_plan_id uuid, p_worker text) returns setof tgu.start_order
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan  constant tgu.planned_plan := tgu.lock_plan(p_plan_id);
  v_issue tgu.next_issue;
begin
  select * into v_issue from tgu.next_issue i where i.plan_id = p_plan_id;
  if not found then
    perform core.refuse('TG409', format('plan %s is %s, and not the earliest future PLANNED plan of %s',
      p_plan_id, v_plan.status, v_plan.spacecraft_id), 'See tgu.next_issue.');
  elsif v_issue.waits_for is not null then
    perform core.refuse('TG409', format('plan %s waits for: %s', p_plan_id, v_issue.waits_for), 'See tgu.next_issue.');
  end if;

  perform core.record_action('issue', p_plan_id::text);
  return query select * from tgu.open_attempts(array[v_issue], p_worker, gen_random_uuid(), 'ISSUED_BY_HAND');
end $$;
comment on function tgu.claim_plan is
  'For the test routes: opens an attempt for a spacecraft''s next plan ahead of its time.';

revoke all on all routines in schema tgu from public;
grant select on tgu.next_issue to tgu_reader;
grant execute on function tgu.seconds_until_issue, tgu.claim_due_plans, tgu.recover_claim, tgu.claim_plan to tgu_bridge;

commit;
