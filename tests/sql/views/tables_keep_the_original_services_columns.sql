begin;
select plan(1);

select is_empty($$
  select name, wanted
  from (values
    ('spacecraft_snapshot', '{spacecraft_id, norad_id, nsi_id, business_key, name, status, mission, valid_from, valid_to,
      active, created_at, updated_at}'::name[]),
    ('spacecraft_visibility_snapshot', '{spacecraft_id, norad_id, payload_json, payload_hash, fetched_at,
      visibility_from, visibility_to, windows_count, created_at, updated_at}'),
    ('spacecraft_planning_state', '{spacecraft_id, current_base_plan_id, active_plan_id, active_attempt_id,
      chain_version}'),
    ('planned_plan', '{plan_id, spacecraft_id, start_time, end_time, kpp_id, status, issue_not_before, base_plan_id,
      chain_version, accepted_at, superseded_by_plan_id, created_at, updated_at}'),
    ('plan_issue_attempt', '{attempt_id, plan_id, attempt_no, status, process_instance_key, decision_event_id,
      decision_reason, started_at, finished_at, created_at, updated_at}'),
    ('processed_plan_decision_event', '{event_id, received_at}'),
    ('visibility_refresh_job', '{spacecraft_id, norad_id, status, reason, locked_by, locked_until, attempts,
      requested_at, updated_at}'),
    ('plan_recalculation_job', '{spacecraft_id, status, reason, locked_by, locked_until, attempts, requested_at,
      updated_at}')) t (name, columns), unnest(columns) wanted
  where not exists (select from pg_attribute where attrelid = ('tgu.' || name)::regclass and attname = wanted)$$,
  'queries written for the original tables still run');

select * from finish();
rollback;
