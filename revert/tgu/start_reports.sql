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

drop function tgu.report_starts, tgu.follow_unknown_starts, tgu.dispute_attempt, tgu.attempt_outcome;

create or replace function tgu.report_starts(p_reports jsonb) returns table (attempt_id uuid, outcome text)
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_reports   constant tgu.start_report[] := array(select jsonb_populate_recordset(null::tgu.start_report, p_reports));
  v_started   uuid[];
  v_ambiguous uuid[];
  v_refused   tgu.settlement[];
  v_disputed  tgu.start_report[];
begin
  perform tgu.lock_attempts(array(select r.attempt_id from unnest(v_reports) r));

  -- A decision or an operator may have come first. Then only the instance key is new.
  with reported as (
    update tgu.plan_issue_attempt a
    set process_instance_key = coalesce(a.process_instance_key, r.instance_key),
        started_at = coalesce(a.started_at, case when r.code = 'OK' then core.now() end),
        start_error = case when r.code <> 'OK' then left(concat_ws(': ', r.code, r.detail), 1000) end
    from unnest(v_reports) r
    where a.attempt_id = r.attempt_id
    returning a.attempt_id, a.status, a.status in ('STARTING', 'AMBIGUOUS') as unsure,
      tgu.start_outcome(r.code) as said, r.instance_key <> a.process_instance_key as second_instance, r as report)
  select
    array_agg(r.attempt_id) filter (where r.unsure and r.said = 'STARTED'),
    array_agg(r.attempt_id) filter (where r.status = 'STARTING' and r.said = 'AMBIGUOUS'),
    array_agg((r.attempt_id, 'FAILED', null, null, null)::tgu.settlement) filter (where r.unsure and r.said = 'FAILED'),
    array_agg(r.report) filter (where r.second_instance
      or not r.unsure and r.said <> 'AMBIGUOUS' and (r.said = 'FAILED') <> (r.status = 'FAILED'))
  into v_started, v_ambiguous, v_refused, v_disputed
  from reported r;

  perform core.raise_flag('CONTRADICTING_REPORT', a.attempt_id::text,
    format('the attempt for %s was %s when a pod reported %s', a.spacecraft_id, a.status,
      coalesce('process instance ' || r.instance_key, r.code)),
    (select p.start_time from tgu.planned_plan p where p.plan_id = a.plan_id))
  from unnest(v_disputed) r
  join tgu.plan_issue_attempt a using (attempt_id);

  perform tgu.advance_attempts(v_started, 'STARTED', 'PROCESS_STARTED');
  perform tgu.advance_attempts(v_ambiguous, 'AMBIGUOUS', 'START_UNKNOWN');
  -- Once a rebuild has failed, plans are issued without it, and so may stand on a pass that has gone.
  perform tgu.review_committed_plans(array[a.spacecraft_id])
  from tgu.plan_issue_attempt a
  join core.job j on j.kind = 'REBUILD' and j.key = a.spacecraft_id
  where a.attempt_id = any (v_started || v_ambiguous) and j.last_error is not null;
  perform tgu.settle_attempts(v_refused, 'START_REFUSED');

  return query select r.attempt_id, tgu.start_outcome(r.code)::text from unnest(v_reports) r;
end $$;
comment on function tgu.report_starts is
  'Takes each call''s gRPC status, or NOT_SENT. A report may come late or twice; '
  'one that disputes a settled attempt is flagged.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.report_starts to tgu_bridge;

commit;
