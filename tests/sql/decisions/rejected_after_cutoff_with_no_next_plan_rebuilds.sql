begin;
select plan(3);

select test.planned_fleet();
select test.recalculate('{1h,7h}');
select test.issue() as attempt, sandbox.set_clock(test.at('56 min')) \gset
select test.decide(:'attempt', 'REJECTED');

select is(test.plans(), '{1-7 EXPIRED,7-13 SUPERSEDED,13-19 SUPERSEDED}', 'no plan is left');
select is((test.job('REBUILD')).status, 'PENDING', 'a rebuild is queued');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
