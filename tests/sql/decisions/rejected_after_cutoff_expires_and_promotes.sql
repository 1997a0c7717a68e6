begin;
select plan(5);

select test.planned_fleet();
select test.issue() as attempt \gset
select sandbox.set_clock(test.at('55 min'));

select is(test.decide(:'attempt', 'REJECTED'), 'APPLIED', 'a rejection exactly at the cutoff is applied');
select is((test.plan_at('1h')).status, 'EXPIRED', 'the plan expires');
select is((test.plan_at('7h')).issue_not_before, core.now(), 'the next plan is promoted');
select is((select status from tgu.plan_recalculation_job), 'PENDING', 'a rebuild is queued');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
