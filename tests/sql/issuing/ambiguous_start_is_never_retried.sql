begin;
select plan(5);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as attempt \gset

select sandbox.set_clock(test.at('30 min')), test.tick();
select is(test.issue(), null, 'the plan is not issued again');
select sandbox.set_clock(test.at('6h 30 min')), test.tick();
select is(test.issue(), null, 'nor is the next one, when its time comes');
select is(test.plans(), '{1-7 START_AMBIGUOUS,7-13 PLANNED,13-19 PLANNED}', 'and time settles nothing');
select is((test.attempt(:'attempt')).start_error, 'UNAVAILABLE', 'what the gateway said is kept');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
