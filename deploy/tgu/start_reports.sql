-- What a pod says happened when it called Zeebe.
begin;

create or replace function tgu.start_outcome(p_code text) returns tgu.attempt_status
language sql immutable parallel safe
return case
  when p_code = 'OK' then 'STARTED'::tgu.attempt_status
  when p_code in ('NOT_SENT', 'NOT_FOUND', 'FAILED_PRECONDITION', 'INVALID_ARGUMENT', 'RESOURCE_EXHAUSTED',
                  'UNAUTHENTICATED', 'PERMISSION_DENIED') then 'FAILED'
  else 'AMBIGUOUS'
end;
comment on function tgu.start_outcome is
  'Only a documented refusal proves that no process started. UNAVAILABLE may follow a start that succeeded.';

create or replace function tgu.attempt_outcome(p_attempt tgu.plan_issue_attempt, p_code text)
returns tgu.attempt_status
language sql immutable parallel safe
return case
  when (p_attempt).by_message and p_code = 'ALREADY_EXISTS' then 'STARTED'
  when (p_attempt).sends > 1 and p_code <> 'OK' then 'AMBIGUOUS'
  else tgu.start_outcome(p_code)
end;
comment on function tgu.attempt_outcome is
  'What one call proves of its attempt. Of several calls, the refusal of one says nothing about the others.';

create or replace function tgu.dispute_attempt(p_attempt_id uuid, p_detail text) returns void
language sql
begin atomic
  select core.raise_flag('CONTRADICTING_REPORT', a.attempt_id::text, p_detail, p.contact_start)
  from tgu.plan_issue_attempt a join tgu.planned_plan p using (plan_id)
  where a.attempt_id = p_attempt_id;
end;

create or replace function tgu.follow_unknown_starts(p_attempt_ids uuid[]) returns void
language plpgsql as $$
declare
  v_resent uuid[];
begin
  -- The first resend goes at once. Later ones wait 1, 3, 7, 15 and then 30 seconds.
  with resent as (
    update tgu.plan_issue_attempt a
    set report_by = least(core.now() + make_interval(secs => least(2 ^ least(a.sends - 1, 5) - 1, 30)), r.last_chance)
    from tgu.next_resend r
    where r.attempt_id = any (p_attempt_ids) and a.attempt_id = r.attempt_id
    returning a.attempt_id)
  select array_agg(attempt_id) into v_resent from resent;

  if v_resent is not null then
    perform core.wake('ISSUE');
  end if;
  perform tgu.advance_attempts(
    array(select unnest(p_attempt_ids) except select unnest(v_resent)), 'AMBIGUOUS', 'START_UNKNOWN');
end $$;
comment on function tgu.follow_unknown_starts is
  'A message is sent again until its cutoff. Any other start with an unknown outcome becomes AMBIGUOUS.';

drop function if exists tgu.report_starts(jsonb);
create or replace function tgu.report_starts(p_reports jsonb, p_claim uuid default null)
returns table (attempt_id uuid, outcome text)
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_reports  constant tgu.start_report[] := array(select jsonb_populate_recordset(null::tgu.start_report, p_reports));
  v_started  uuid[];
  v_unknown  uuid[];
  v_refused  tgu.settlement[];
  v_disputed tgu.start_report[];
begin
  perform tgu.lock_attempts(array(select r.attempt_id from unnest(v_reports) r));

  -- A decision or an operator may have come first. Then only the instance key is new.
  with reported as (
    update tgu.plan_issue_attempt a
    set process_instance_key = coalesce(a.process_instance_key, r.instance_key),
        started_at = coalesce(a.started_at, case tgu.attempt_outcome(a, r.code) when 'STARTED' then core.now() end),
        start_error = case
          when tgu.attempt_outcome(a, r.code) <> 'STARTED' then left(concat_ws(': ', r.code, r.detail), 1000)
        end
    from unnest(v_reports) r
    where a.attempt_id = r.attempt_id
    returning a.attempt_id, a.status, a.status in ('STARTING', 'AMBIGUOUS') as unsure,
      a.claim <> p_claim as taken_over, tgu.attempt_outcome(a, r.code) as said,
      r.instance_key <> a.process_instance_key as second_instance, r as report)
  select
    array_agg(r.attempt_id) filter (where r.unsure and r.said = 'STARTED'),
    array_agg(r.attempt_id) filter (where r.status = 'STARTING' and r.said = 'AMBIGUOUS' and r.taken_over is not true),
    array_agg((r.attempt_id, 'FAILED', null, null, null)::tgu.settlement) filter (where r.unsure and r.said = 'FAILED'),
    array_agg(r.report) filter (where r.second_instance
      or not r.unsure and r.said <> 'AMBIGUOUS' and (r.said = 'FAILED') <> (r.status = 'FAILED'))
  into v_started, v_unknown, v_refused, v_disputed
  from reported r;

  if v_disputed is not null then
    perform tgu.dispute_attempt(a.attempt_id,
      format('the attempt for %s was %s when a pod reported %s', a.spacecraft_id, a.status,
        coalesce('process instance ' || r.instance_key, r.code)))
    from unnest(v_disputed) r
    join tgu.plan_issue_attempt a using (attempt_id);
  end if;

  perform tgu.advance_attempts(v_started, 'STARTED', 'PROCESS_STARTED');
  if v_unknown is not null then
    perform tgu.follow_unknown_starts(v_unknown);
  end if;
  perform tgu.settle_attempts(v_refused, 'START_REFUSED');

  return query
  select r.attempt_id, case when a.status = 'STARTING' then a.status else tgu.attempt_outcome(a, r.code) end::text
  from unnest(v_reports) r
  left join tgu.plan_issue_attempt a on a.attempt_id = r.attempt_id;
end $$;
comment on function tgu.report_starts is
  'Takes the gRPC status, or NOT_SENT, of each call of a claim. The outcome STARTING means that it is sent again. '
  'A report may come late or twice; one that disputes a settled attempt is flagged.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.report_starts to tgu_bridge;

commit;
