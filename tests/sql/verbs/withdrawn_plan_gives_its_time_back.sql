begin;
select plan(7);

select test.planned_fleet();
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h'), sandbox.set_clock(test.at('6h'));
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h');
select throws_ok($$select tgu.withdraw_plan((test.plan_at('13h')).plan_id, 'why')$$, 'TG409', null,
  'it must be accepted');
select throws_ok($$select tgu.withdraw_plan(gen_random_uuid(), 'why')$$, 'TG404', null, 'and exist');

select test.refetch('{8h,13h}');
select tgu.withdraw_plan((test.plan_at('7h')).plan_id, 'manoeuvre');
select is(test.plans(), '{1-7 ACCEPTED,7-13 REJECTED,13-19 PLANNED}', 'it becomes REJECTED');
select results_eq($$select committed_end, spent_starts from tgu.claim_rebuilds('pod', 1)$$,
  $$values (test.at('7h'), array[test.at('7h')])$$, 'the rebuild starts from the plan before it, and avoids its start');
select is(test.open_flags(), '{}', 'its flags are dealt with');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select sandbox.set_clock(test.at('7h'));
select throws_like($$select tgu.withdraw_plan((test.plan_at('1h')).plan_id, 'why')$$, '%ended%',
  'the past stays as it was');

select * from finish();
rollback;
