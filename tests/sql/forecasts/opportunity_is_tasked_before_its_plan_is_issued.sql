begin;
select plan(5);

select test.planned_fleet(1, 2), test.calmly_at('0h'), test.order('a');
update tgu.spacecraft_snapshot set active = false where spacecraft_id = '2';
select test.forecast(
  test.opportunity('3h'), test.opportunity('9h'), test.opportunity('10h', 100, '2'), test.opportunity('47h'));
select results_eq('select next_taskable, order_by from ops.outlook', $$values (test.at('3h'), test.at('0h'))$$,
  'the deadline is the issue of the plan');

select test.issue();
select results_eq('select tasking, order_by from ops.opportunities order by start_time',
  $$values ('TOO_LATE', null), ('OPEN', test.at('6h')), ('UNAVAILABLE', null), ('NO_PLAN', null)$$,
  'once that is committed it is too late');
select results_eq('select next_taskable, order_by from ops.outlook', $$values (test.at('9h'), test.at('6h'))$$,
  'and the outlook moves on to the next plan');

select test.calmly_at('15 min'), test.forecast(test.opportunity('3h'), test.opportunity('47h'));
select results_eq('select next_taskable, order_by from ops.outlook', $$values (test.at('47h'), null::timestamptz)$$,
  'one beyond the schedule has no deadline yet');

select sandbox.set_clock(contact_start), test.forecast(test.opportunity('9h'))
from tgu.planned_plan where is_planned and test.at('9h') between start_time and end_time;
select results_eq('select tasking from ops.opportunities', $$values ('NO_PLAN')$$,
  'a plan that has missed its contact holds nothing, even before the tick expires it');

select * from finish();
rollback;
