begin;
select plan(3);

select test.planned_fleet();
select test.issue() as attempt \gset

select results_eq($$select committed_end, committed_end_kpp_id, planned_starts, first_is_reopened
  from tgu.chain_inputs('1')$$,
  $$values (test.at('7h'), 'A', array[test.at('7h'), test.at('13h')], false)$$,
  'the chain goes on from an issued plan');

select test.decide(:'attempt', 'REJECTED');
select results_eq($$select committed_end, planned_starts[1], first_is_reopened from tgu.chain_inputs('1')$$,
  $$values (null::timestamptz, test.at('1h'), true)$$, 'a plan that came back is first, and reopened');

select test.rebuild('1h', '7h'), sandbox.set_clock(test.at('56 min'));
select test.decide(test.issue(), 'REJECTED');
select is(spent_starts, array[test.at('1h')], 'an expired plan''s start is spent') from tgu.chain_inputs('1');

select * from finish();
rollback;
