begin;
select plan(9);

select test.planned_fleet(), test.calmly_at('0h'), test.order('before the issue'), test.issue();
select test.calmly_at('1 min'), test.order('after the issue'), test.order('outlasts the horizon', '30 days');
select test.forecast(test.opportunity('3h'));
select ok(test.is_unmeetable('after the issue'), 'its only opportunity was too late from the start');
select ok(not test.is_unmeetable('before the issue'), 'an older request may be in that plan');
select ok(not test.is_unmeetable('outlasts the horizon'), 'nothing is known beyond the horizon');

select test.calmly_at('3h 30 s'), test.forecast(test.opportunity('3h 30 s', 10) || jsonb_build_object(
  'end_time', test.at('3h 1 min')));
select ok(not test.is_unmeetable('before the issue'), 'an opportunity that is half over still counts whole');
select test.calmly_at('4h'), test.forecast();
select ok(not test.is_unmeetable('before the issue'), 'as it does while its passport may come');
select test.calmly_at('16h'), test.forecast();
select ok(test.is_unmeetable('before the issue'), 'but no longer');

select test.calmly_at('17h'), test.forecast(test.opportunity('30h', 30), test.opportunity('40h', 40));
select results_eq($$select attainable_percent, test.is_unmeetable(name) from ops.outlook where name like 'before%'$$,
  'values (76.0, true)', 'shares add up, each with its margin');

select imaging.change_request(test.request_id('before the issue'), coverage_required_percent => 70);
select test.forecast(test.opportunity('30h', 30), test.opportunity('40h', 40));
select ok(not test.is_unmeetable('before the issue'), 'a lower percent clears the flag at once');
select imaging.change_request(test.request_id('before the issue'), coverage_required_percent => 100);

update imaging.settings set max_opportunities = 2;
select test.calmly_at('18h'), test.forecast(test.opportunity('30h', 30), test.opportunity('40h', 40));
select ok(not test.is_unmeetable('before the issue'), 'a list that was cut short proves nothing');

select * from finish();
rollback;
