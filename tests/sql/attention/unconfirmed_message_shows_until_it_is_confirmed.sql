begin;
select plan(5);

select test.fleet_by_message(), test.issue('UNAVAILABLE'), test.issue('PERMISSION_DENIED');
select test.calmly_at('2 min');
select is(test.kinds(), '{}', 'a short spell needs nobody');

select test.calmly_at('10 min');
select results_eq($$select kind, act_by, detail like '%(PERMISSION_DENIED). Pods send it%' from ops.attention$$,
  $$values ('OVERDUE_PLAN', test.at('55 min'), true)$$);
select alike(test.what_if($$select tgu.hold_spacecraft('1', 'x')$$,
  $$select detail from ops.attention where kind = 'OVERDUE_PLAN'$$), '%not sent again while: held.');
select is(test.what_if($$select test.calmly_at('55 min')$$, 'select test.kinds()'), '{AMBIGUOUS_START}');

select test.issue();
select is(test.kinds(), '{}');

select * from finish();
rollback;
