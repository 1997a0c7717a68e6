begin;
select plan(5);

select test.planned_fleet(), test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');
select sandbox.set_clock(test.at('2h'));

select results_eq('select start_time, hours, status::text from tgu.schedule',
  $$values (test.at('1h'), 6.0, 'ACCEPTED'), (test.at('7h'), 6.0, 'PLANNED'), (test.at('13h'), 6.0, 'PLANNED')$$,
  'the schedule begins with the plan being flown');
select results_eq('select state, plan, next_issue, hours_left, passes_age from tgu.fleet',
  $$values ('ready', right((test.plan_at('1h')).plan_id::text, 8), test.at('6h'), 17.0, interval '2h')$$,
  'the fleet names it, and when the next is due');
select results_eq($$select status, cause from tgu.history where attempt = 1$$,
  $$values ('ACCEPTED', 'DECISION'), ('STARTED', 'PROCESS_STARTED'), ('STARTING', 'DUE')$$, 'history is newest first');

select sandbox.set_clock(test.at('7h'));
select is((select count(*) from tgu.schedule), 2::bigint, 'an ended plan leaves the schedule');
select is((select plan from tgu.fleet), null, 'and the fleet');

select * from finish();
rollback;
