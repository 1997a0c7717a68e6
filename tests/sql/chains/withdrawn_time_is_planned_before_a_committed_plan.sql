begin;
select plan(7);

select test.planned_fleet();
update tgu.settings set notification_before_start = '8h';
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h');
select is(holes::text, null, 'the wait for a first pass is no hole') from tgu.chain_inputs('1');

select tgu.withdraw_plan((test.plan_at('1h')).plan_id, 'station down');
select is(holes::jsonb, jsonb_build_array(jsonb_build_array(null, jsonb_build_array(test.at('7h'), 'A'))),
  'the time of a withdrawn plan is one') from tgu.chain_inputs('1');

select is(test.what_if($$select test.store_chain('1', test.links('{2h,6h}') || test.links('{13h,19h}'))$$,
  $$select last_error from test.job('REBUILD')$$), 'the chain is broken, or overlaps a committed plan',
  'a chain must fill it to its end');
select is(test.store_chain('1', test.links('{2h,7h}') || test.links('{13h,19h}')), 'DONE', 'and go on after that plan');

select test.issue() as attempt \gset
select is(committed_end, test.at('13h'), 'the chain still follows the latest committed plan') from tgu.chain_inputs('1');
select test.decide(:'attempt', 'ACCEPTED');
select is(test.plans(), '{1-7 REJECTED,2-7 ACCEPTED,7-13 ACCEPTED,13-19 PLANNED}', 'the new plan is flown');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
