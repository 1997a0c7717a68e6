begin;
select plan(5);

select test.planned_fleet(variadic array(select generate_series(1, 50)::bigint)), test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt;
select test.calmly_at('2h');
update tgu.spacecraft_visibility_snapshot set fetched_at = test.at('0h');

select is(test.kinds(), '{STALE_PASSES}', 'a fleet of stale passes is one row');
select test.paste('STALE_PASSES'), test.fail_all('REFRESH', 'ballistics answered HTTP 503');
select results_eq('select kind, subject from ops.attention', $$values ('FAILED_JOB', 'REFRESH 1 and 49 more')$$,
  'so is a fleet of failed refreshes, which takes its place');
select is((select count(*) from ops.findings()), 50::bigint, 'ops.findings still has each');
select test.paste('FAILED_JOB');
select is(test.kinds(), '{FAILED_JOB}', 'a retry does not call the outage over');
select test.refresh('1h', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'one remedy mends them all');

select * from finish();
rollback;
