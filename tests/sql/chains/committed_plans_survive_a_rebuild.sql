begin;
select plan(4);

select test.planned_fleet(1, 2, 3, 4);
select test.issue(null);
select test.report((test.state('2')).active_attempt_id, 'OK');
select test.report((test.state('3')).active_attempt_id, 'UNAVAILABLE');
select test.decide((test.state('4')).active_attempt_id, 'ACCEPTED');

select test.recalculate('{8h,14h}', spacecraft_id) from tgu.spacecraft_snapshot;
select is(array(select (test.plan_at('1h', id::text)).status from generate_series(1, 4) id),
  '{ISSUING,WAITING_DECISION,START_AMBIGUOUS,ACCEPTED}', 'no committed status is touched');
select is((select count(*) from tgu.planned_plan where status = 'SUPERSEDED'), 8::bigint, 'the rest is replaced');
select is((test.plan_at('8h', '4')).base_plan_id, (test.plan_at('1h', '4')).plan_id, 'a new plan names its base');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
