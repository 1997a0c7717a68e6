-- Which plan is due, and the claim that commits an attempt before Zeebe is called.
-- The pod's calls use generic query plans, because planning these queries costs more than running them.
begin;

drop function if exists tgu.open_attempts(tgu.next_issue[], text, uuid, text), tgu.claim_due_plans, tgu.recover_claim,
  tgu.claim_plan, tgu.start_order;
drop type if exists tgu.start_order;

create or replace view tgu.waiting_late_decision as
select (select a.spacecraft_id from tgu.plan_issue_attempt a where a.attempt_id = m.order_key::uuid and not a.is_open)
from core.waiting_message m
where m.role = 'decisions';
comment on view tgu.waiting_late_decision is
  'Spacecraft with a decision on a closed attempt that has met a lock. It may say that they have a plan already.';

create or replace view tgu.coming_upload as
select p.spacecraft_id, p.plan_id, p.start_time, p.contact_start,
  greatest(
    p.contact_start - r.notification_before_start,
    p.issue_not_before,
    last.created_at + r.min_attempt_interval * 2 ^ least(last.attempt_no - 1, 16)) as due_at,
  coalesce(last.attempt_no, 0) as attempts, r.issuing_enabled
from tgu.settings r, tgu.planned_plan p
left join lateral (
  select a.attempt_no, a.created_at from tgu.plan_issue_attempt a
  where a.plan_id = p.plan_id order by a.attempt_no desc limit 1) last on true
where p.is_planned and p.contact_start > core.now();
comment on view tgu.coming_upload is 'Each PLANNED plan whose contact is to come, and when it is due to be issued.';

create or replace view tgu.next_upload as
select p.spacecraft_id, p.plan_id, p.start_time, p.contact_start, p.due_at,
  case
    when not c.active then 'inactive'
    when not p.issuing_enabled then 'issuing off'
    when s.held_at is not null then 'held'
    when s.active_attempt_id is not null then 'open attempt'
    when p.spacecraft_id in (select w.spacecraft_id from tgu.waiting_late_decision w) then 'decision'
    when (select j.msg_id is not null and j.last_error is null
          from core.job j where j.kind = 'REBUILD' and j.key = p.spacecraft_id) then 'rebuild'
    when exists (select from tgu.postponed_replan w where w.spacecraft_id = p.spacecraft_id) then 'rebuild'
  end as waits_for,
  p.attempts
from tgu.coming_upload p
join tgu.spacecraft_planning_state s using (spacecraft_id)
join tgu.spacecraft_snapshot c using (spacecraft_id)
where p.start_time = (
  select min(e.start_time) from tgu.planned_plan e
  where e.spacecraft_id = p.spacecraft_id and e.start_time > core.now() and e.contact_start > core.now()
    and e.status = 'PLANNED');
comment on view tgu.next_upload is 'tgu.next_issue with the start of each plan''s contact, from which due_at counts.';

create or replace view tgu.next_issue as
select u.spacecraft_id, u.plan_id, u.start_time, u.due_at, u.waits_for, u.attempts from tgu.next_upload u;
comment on view tgu.next_issue is
  'Each spacecraft''s earliest future PLANNED plan. It is issued at due_at, unless waits_for names what stops it.';

create or replace view tgu.next_resend as
select a.spacecraft_id, a.attempt_id, a.resend_at as due_at, p.last_chance,
  case
    when not c.active then 'inactive'
    when not r.issuing_enabled then 'issuing off'
    when s.held_at is not null then 'held'
    -- If this message never arrived, a resend would give the spacecraft a second plan for the same time.
    when a.spacecraft_id in (
      select w.spacecraft_id from tgu.waiting_late_decision w
      union all select u.spacecraft_id from tgu.unapplied_acceptance u) then 'late decision'
  end as waits_for
from tgu.settings r, tgu.plan_issue_attempt a
join tgu.spacecraft_planning_state s using (spacecraft_id)
join tgu.spacecraft_snapshot c using (spacecraft_id), lateral (
  -- A chain's first plan is often issued right at its cutoff, and would otherwise never be sent again.
  select least(greatest(tgu.cutoff(p.contact_start), a.created_at + r.min_reissue_lead), p.contact_start) as last_chance
  from tgu.planned_plan p where p.plan_id = a.plan_id limit 1) p
where a.resend_at is not null and p.last_chance > core.now();
comment on view tgu.next_resend is
  'Starts by message that nothing has confirmed. Each is sent again at due_at, unless waits_for names what stops it.';
comment on column tgu.next_resend.last_chance is
  'The cutoff. An attempt that was opened near it has min_reissue_lead instead, or until its contact if that is less.';

create or replace function tgu.process_start(
  p_attempt tgu.plan_issue_attempt, p_plan tgu.planned_plan, p_due_at timestamptz)
returns tgu.process_start
language sql stable
return row(
  (p_attempt).attempt_id, (p_plan).plan_id, (p_plan).spacecraft_id,
  (p_plan).start_time, (p_plan).end_time, (p_plan).kpp_id,
  case when (p_attempt).sends = 1 then date_part('epoch', core.now() - p_due_at) end,
  date_part('epoch', least((p_attempt).report_by, (p_plan).contact_start) - core.now()),
  (p_plan).contact_start, (p_plan).contact_end,
  -- No pod sends once the contact has begun. A day more covers a call that is held up on its way, and a wrong clock.
  case when (p_attempt).by_message then date_part('epoch', (p_plan).contact_start + '24 hours' - core.now()) end
)::tgu.process_start;

create or replace function tgu.open_attempts(p_issues tgu.next_upload[], p_worker text, p_claim uuid, p_cause text)
returns setof tgu.process_start
language plpgsql as $$
declare
  v_now        constant timestamptz := core.now();
  v_report_by  constant timestamptz := (select v_now + s.worker_lock_ttl from core.settings s);
  v_by_message constant boolean := (select s.start_by_message from tgu.settings s);
begin
  perform core.commit_durably();

  return query
  with attempt as (
    insert into tgu.plan_issue_attempt as a (
      plan_id, spacecraft_id, attempt_no, cause, claim, claimed_by, report_by, by_message)
    select i.plan_id, i.spacecraft_id, i.attempts + 1, p_cause, p_claim, p_worker, v_report_by, v_by_message
    from unnest(p_issues) i
    returning a as whole, a.attempt_id, a.plan_id, a.spacecraft_id
  ), state as (
    update tgu.spacecraft_planning_state s
    set active_plan_id = a.plan_id, active_attempt_id = a.attempt_id, revision = s.revision + 1, updated_at = v_now
    from attempt a
    where s.spacecraft_id = a.spacecraft_id)
  update tgu.planned_plan p set status = 'ISSUING', cause = p_cause, updated_at = v_now
  from attempt a join unnest(p_issues) i using (plan_id)
  where p.plan_id = a.plan_id
  returning (tgu.process_start(a.whole, p, i.due_at)).*;

  -- Once a rebuild has failed, plans are issued without it, and so may stand on a pass that has gone.
  perform tgu.review_committed_plans(array[i.spacecraft_id])
  from unnest(p_issues) i
  join core.job j on j.kind = 'REBUILD' and j.key = i.spacecraft_id
  where j.last_error is not null;
end $$;

create or replace function tgu.claim_resends(p_worker text, p_limit integer, p_claim uuid)
returns setof tgu.process_start
language plpgsql as $$
declare
  v_now    constant timestamptz := core.now();
  v_locked constant text[] := array(
    select s.spacecraft_id
    from tgu.next_resend r join tgu.spacecraft_planning_state s using (spacecraft_id)
    where r.due_at <= v_now and r.waits_for is null
    order by r.due_at
    limit p_limit
    for no key update of s skip locked);
begin
  if v_locked = '{}' then
    return;
  end if;
  perform core.commit_durably();

  -- Asked again under the lock: the first answer may be from before another pod's commit.
  return query
  update tgu.plan_issue_attempt a
  set sends = a.sends + 1, claim = p_claim, claimed_by = p_worker,
      report_by = (select v_now + s.worker_lock_ttl from core.settings s)
  from tgu.next_resend r, tgu.planned_plan p
  where r.spacecraft_id = any (v_locked) and r.due_at <= v_now and r.waits_for is null
    and a.attempt_id = r.attempt_id and p.plan_id = a.plan_id
  returning (tgu.process_start(a, p, null)).*;
end $$;
comment on function tgu.claim_resends is 'Leases the starts by message that are due again. Each keeps its attempt.';

create or replace function tgu.seconds_until_issue() returns double precision
language plpgsql stable security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now     constant timestamptz := core.now();
  -- Pods look again at least this often, so nothing later need be read.
  v_soon    constant timestamptz := v_now + '1 minute';
  v_horizon constant timestamptz := (
    select v_soon + s.notification_before_start from tgu.settings s where s.issuing_enabled);
begin
  -- The first branch stops at the first due plan, so a backlog is not read whole before each claim.
  return date_part('epoch', coalesce(
    (select i.due_at from tgu.next_upload i
     where i.contact_start <= v_horizon and i.waits_for is null and i.due_at <= v_now order by i.contact_start limit 1),
    least(
      (select min(i.due_at) from tgu.next_upload i where i.contact_start <= v_horizon and i.waits_for is null),
      (select r.due_at from tgu.next_resend r where r.due_at <= v_soon and r.waits_for is null
       order by r.due_at limit 1))) - v_now);
end $$;
comment on function tgu.seconds_until_issue is
  'How long a pod may sleep before a plan or a resend is due; null for a minute or more.';

create or replace function tgu.claim_due_plans(p_worker text, p_limit integer, p_claim uuid default gen_random_uuid())
returns setof tgu.process_start
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_now     constant timestamptz := core.now();
  v_horizon constant timestamptz := (select v_now + s.notification_before_start from tgu.settings s);
  v_resent  integer;
  v_plans   uuid[];
  v_issues  tgu.next_upload[];
begin
  perform pg_advisory_xact_lock(uuid_hash_extended(p_claim, 0));
  if exists (select from tgu.closed_claim c where c.claim = p_claim) then
    return;
  end if;

  return query select * from tgu.claim_resends(p_worker, p_limit, p_claim);
  get diagnostics v_resent = row_count;

  v_plans := array(
    select i.plan_id
    from tgu.next_upload i join tgu.spacecraft_planning_state s using (spacecraft_id)
    where i.contact_start <= v_horizon and i.due_at <= v_now and i.waits_for is null
    order by i.contact_start
    limit p_limit - v_resent
    for no key update of s skip locked);

  -- Asked again under the lock: the first answer may be from before another pod's commit.
  -- By plan, because a search by spacecraft would read the index entries of all its ended plans.
  v_issues := array(
    select i from tgu.next_upload i
    where i.plan_id = any (v_plans)
      and i.contact_start <= v_horizon and i.due_at <= v_now and i.waits_for is null);

  if v_issues <> '{}' then
    return query select * from tgu.open_attempts(v_issues, p_worker, p_claim, 'DUE');
  end if;
end $$;
comment on function tgu.claim_due_plans is
  'Up to a number of starts: first the resends that are due, then a new attempt for each due plan, soonest first.';

create or replace function tgu.recover_claim(p_claim uuid) returns setof tgu.process_start
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  -- Waits for the claim itself, if the server is still working on it.
  perform pg_advisory_xact_lock(uuid_hash_extended(p_claim, 0));
  perform core.commit_durably();

  -- A stalled proxy may deliver the claim later still, and then nobody would start its attempts.
  insert into tgu.closed_claim (claim) values (p_claim) on conflict do nothing;
  delete from tgu.closed_claim c where c.claim in (
    select old.claim from tgu.closed_claim old where old.closed_at < core.now() - interval '1 day'
    for update skip locked);

  -- One that has become AMBIGUOUS meanwhile is past its lease, so the pod will report it as NOT_SENT.
  return query
  select (tgu.process_start(a, p, a.created_at)).*
  from tgu.plan_issue_attempt a
  join tgu.planned_plan p using (plan_id)
  where a.is_open and a.claim = p_claim and a.status in ('STARTING', 'AMBIGUOUS');
end $$;
comment on function tgu.recover_claim is
  'Gives a pod that lost the reply to its claim the attempts that the claim leased.';

create or replace function tgu.claim_plan(p_plan_id uuid, p_worker text) returns setof tgu.process_start
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan  constant tgu.planned_plan := tgu.lock_plan(p_plan_id);
  v_issue tgu.next_upload;
begin
  select * into v_issue from tgu.next_upload i where i.plan_id = p_plan_id;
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
grant select on tgu.coming_upload, tgu.next_upload, tgu.next_issue, tgu.next_resend, tgu.waiting_late_decision
to tgu_reader;
grant execute on function tgu.seconds_until_issue, tgu.claim_due_plans, tgu.recover_claim, tgu.claim_plan to tgu_bridge;

commit;
