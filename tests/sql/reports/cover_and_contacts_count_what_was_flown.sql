begin;
select plan(6);

select test.planned_fleet(1, 2), test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt;
select sandbox.set_clock(test.at('3h')), tgu.withdraw_plan((test.plan_at('1h', '2')).plan_id, 'safe mode');
select sandbox.set_clock(test.at('5h'));

select results_eq($$
  select scope, subject, covered_percent, withdrawn::integer, contacts::integer, antenna_minutes
  from ops.report(test.at('1h'), test.at('2 days'))$$,
  $$values ('fleet', null, 75.0, 1, 2, 20.0), ('spacecraft', '1', 100, 0, 1, 10), ('spacecraft', '2', 50, 1, 1, 10),
    ('station', 'A', null, null, 2, 20)$$,
  'a report ends now, and a withdrawn plan counts until its withdrawal');
select is((select covered_percent from ops.report(test.at('-1 day')) where subject = '1'), 80.0,
  'the time before a spacecraft joined the fleet is no gap');
select results_eq($$
  select r.contacts::integer, r.antenna_minutes
  from (values (test.at('0h'), test.at('64 min')), (test.at('64 min'), test.at('2h'))) p (a, b), ops.report(a, b) r
  where r.scope = 'station' order by a$$, 'values (2, 8.0), (0, 12.0)', 'reports on adjacent periods add up');

select sandbox.set_clock(test.at('100 days'));
select throws_like($$select ops.report(test.at('0h'))$$, '%no longer kept', 'pruned plans do not read as gaps');
select throws_ok($$select ops.report(test.at('99 days'), test.at('98 days'))$$, 'TG422', null, 'an end comes last');
select throws_ok($$select ops.report(null)$$, 'TG422', null, 'a report needs a beginning');

select * from finish();
rollback;
