begin;
select plan(7);

select test.planned_fleet();
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');
update tgu.planned_plan set contact_start = test.at('5h'), contact_end = test.at('5h 10 min')
where start_time = test.at('7h');
select is((select due_at from tgu.next_issue), test.at('4h'), 'it is due an hour before its contact');
select is(test.what_if($$select test.calmly_at('4h 3 min')$$,
  $$select act_by from ops.attention where kind = 'OVERDUE_PLAN'$$)::timestamptz, test.at('4h 55 min'));

select sandbox.set_clock(test.at('5h'));
select is(test.issue(), null, 'it is not issued once the contact has begun');
select is(test.what_if('select test.tick()', $$select (test.plan_at('7h')).status$$), 'EXPIRED', 'but expires');

select sandbox.set_clock(test.at('4h'));
select results_eq($$select start_time, contact_start, contact_end from tgu.claim_due_plans('pod', 1)$$,
  $$values (test.at('7h'), test.at('5h'), test.at('5h 10 min'))$$, 'the process is told of both');

select (test.state()).active_attempt_id as attempt \gset
select is(test.what_if(format('select sandbox.set_clock(test.at(%L)), test.decide(%L, ''REJECTED'')', t, :'attempt'),
  $$select (test.plan_at('7h')).status$$), status, 'rejected at ' || t)
from (values ('4h 54 min', 'PLANNED'), ('4h 55 min', 'EXPIRED')) cases (t, status);

select * from finish();
rollback;
