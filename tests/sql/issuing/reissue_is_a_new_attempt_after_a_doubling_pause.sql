begin;
select plan(4);

select test.planned_fleet();
select test.issue('NOT_FOUND'), test.rebuild('1h', '7h');

select sandbox.set_clock(test.at('29 s'));
select is(test.issue(), null, 'the second attempt waits min_attempt_interval');
select sandbox.set_clock(test.at('30 s'));
select test.issue('NOT_FOUND'), test.rebuild('1h', '7h');

select sandbox.set_clock(test.at('89 s'));
select is(test.issue(), null, 'the third waits twice that');
select sandbox.set_clock(test.at('90 s'));
select test.issue();

select results_eq('select plan_id, attempt_no from tgu.plan_issue_attempt order by 2',
  $$select (test.plan_at('1h')).plan_id, generate_series(1, 3)$$, 'all three are attempts of one plan');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
