begin;
select plan(3);

create temp view figures as
select issued::integer, on_time::integer, expired::integer, rejections from ops.report(test.at('-1h'))
where scope = 'fleet';

-- The gateway refuses the first start, and the plan gets out only after ten minutes.
select test.planned_fleet(), test.issue('RESOURCE_EXHAUSTED'), test.rebuild('1h', '7h', '13h', '19h');
select sandbox.set_clock(test.at('10 min')), test.decide(test.issue(), 'REJECTED');
select test.rebuild('1h', '7h', '13h', '19h'), sandbox.set_clock(test.at('57 min')), test.decide(test.issue(), 'REJECTED');
select results_eq('table figures', $$values (1, 0, 1, '{"because": 2}'::jsonb)$$,
  'a plan is issued once, however many attempts it takes');

select test.rebuild('7h', '13h', '19h'), sandbox.set_clock(test.at('6h 1 min')), test.issue();
select results_eq('select issued, on_time from figures', 'values (2, 1)', 'within two minutes is on time');

select sandbox.set_clock(test.at('6h 5 min'));
update tgu.settings set notification_before_start = '2 hours';
select results_eq('select issued, on_time from figures', 'values (2, 1)', 'a later setting does not make it late');

select * from finish();
rollback;
