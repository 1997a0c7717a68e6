begin;
select plan(4);

select test.planned_fleet();
select test.issue();

select sandbox.set_clock(test.at('30 min')), test.tick();
select is(test.issue(), null, 'not before the start');
select sandbox.set_clock(test.at('12h 30 min')), test.tick(), test.rebuild('13h', '19h');
select is(test.issue(), null, 'and no later plan overtakes it');
select is(test.plans(), '{1-7 WAITING_DECISION,7-13 EXPIRED,13-19 PLANNED}', 'it waits for a person');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
