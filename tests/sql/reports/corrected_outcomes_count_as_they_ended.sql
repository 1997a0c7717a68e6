begin;
select plan(2);

-- Both plans of 01:00 are given up and expire. Spacecraft 1 accepts its own late, and 2 gets another from 02:00.
select test.planned_fleet(1, 2), test.issue(), sandbox.set_clock(test.at('59 min'));
select tgu.resolve_attempt(attempt_id, 'REJECTED', 'a guess') from tgu.plan_issue_attempt;
select attempt_id as first from tgu.plan_issue_attempt where spacecraft_id = '2' \gset
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt where spacecraft_id = '1';
select tgu.adopt_plan(gen_random_uuid(), '2', test.at('2h'), test.at('8h'), 'A', 'by hand');

select results_eq($$
  select subject, expired::integer, rejections from ops.report(test.at('0h')) where scope = 'spacecraft'$$,
  $$values ('1', 0, '{}'::jsonb), ('2', 1, '{"a guess": 1}')$$,
  'a plan that was accepted after all has neither expired nor been rejected');

select sandbox.set_clock(test.at('4h')), tgu.record_acceptance(:'first', 'it flies the first');
select is((select covered_percent from ops.report(test.at('0h')) where subject = '2'), 75.0,
  'time under a withdrawn plan and under the one that replaced it counts once');

select * from finish();
rollback;
