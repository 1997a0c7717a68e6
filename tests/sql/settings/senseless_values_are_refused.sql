begin;
select plan(16);

select throws_ok('update ' || change, '23514', null, change)
from unnest(array[
  $$tgu.settings set target_plan_duration = '360'$$,
  $$tgu.settings set target_plan_duration_delta = target_plan_duration$$,
  $$tgu.settings set notification_before_start = min_reissue_lead$$,
  $$tgu.settings set min_reissue_lead = '-1 s'$$,
  $$tgu.settings set min_attempt_interval = '-1 s'$$,
  $$tgu.settings set pass_drift_tolerance = '2h'$$,
  $$tgu.settings set external_update_delay = '15'$$,
  $$tgu.settings set external_points_lookahead = '3'$$,
  $$tgu.settings set external_points_lookahead = '3h'$$,
  $$tgu.settings set allowed_statuses = '{}'$$,
  $$tgu.settings set decision_timeout = '30'$$,
  $$core.settings set worker_lock_ttl = '0'$$,
  $$core.settings set max_job_attempts = 0$$,
  $$core.settings set retention = '90'$$]) change;

select throws_ok('insert into tgu.settings default values', '23505', null, 'a second row of planning settings');
select throws_ok('insert into core.settings default values', '23505', null, 'a second row of core settings');

select * from finish();
rollback;
