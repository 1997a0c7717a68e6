begin;
select plan(5);

select test.planned_fleet();
select sandbox.set_clock(test.at('7h')), test.tick();

select is(test.plans(), '{1-7 EXPIRED,7-13 EXPIRED,13-19 PLANNED}', 'one tick makes up for seven hours of none');
select is((test.plan_at('13h')).issue_not_before, core.now(), 'the next plan is promoted');
select is((test.job('REBUILD')).status, 'PENDING', 'a rebuild is queued');

select test.planning_digest() as before \gset
select test.tick();
select is(test.planning_digest(), :'before', 'a second tick changes nothing');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
