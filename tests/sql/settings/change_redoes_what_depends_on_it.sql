begin;
select plan(9);

select test.planned_fleet();

select is(
  test.what_if('update tgu.settings set ' || change,
    $$select coalesce(string_agg(kind::text, ' '), 'nothing') from core.job where status = 'PENDING'$$),
  queued, format('%s queues %s', change, queued))
from (values
  ($$target_plan_duration = '5h'$$, 'REBUILD'),
  ($$target_plan_duration_delta = '2h'$$, 'REBUILD'),
  ($$pass_drift_tolerance = '1 min'$$, 'REBUILD'),
  ($$min_reissue_lead = '10 min'$$, 'REBUILD'),
  ($$external_points_lookahead = '5 days'$$, 'REFRESH'),
  ($$allowed_statuses = '{OK}'$$, 'SYNC'),
  ('external_update_enabled = false; update tgu.settings set external_update_enabled = true', 'SYNC'),
  ($$notification_before_start = '2h'$$, 'nothing'),
  ('target_plan_duration = target_plan_duration', 'nothing')) setting (change, queued);

select * from finish();
rollback;
