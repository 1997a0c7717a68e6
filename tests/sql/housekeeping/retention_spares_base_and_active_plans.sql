begin;
select plan(5);

select test.planned_fleet();
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h'), sandbox.set_clock(test.at('6h'));
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h', '25h'), sandbox.set_clock(test.at('12h'));
select test.issue();
select (test.plan_at('1h')).plan_id as oldest \gset

select sandbox.set_clock(test.at('90 days 7h')), test.tick();
select is(cardinality(test.plans()), 4, 'a plan is kept for the whole retention after its end');

select sandbox.set_clock(test.at('200 days')), test.tick();
select is(test.plans(), '{7-13 ACCEPTED,13-19 WAITING_DECISION}', 'then only the base and the active plan stay');
select is_empty(format('select from tgu.status_change where plan_id = %L', :'oldest'), 'history goes with its plan');
select is(count(*), 1::bigint, 'and so do attempts and event ids') from tgu.processed_plan_decision_event;
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
