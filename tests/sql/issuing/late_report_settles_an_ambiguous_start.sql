begin;
select plan(5);

select test.planned_fleet(1, 2);
select test.issue(null), sandbox.set_clock(test.at('299 s')), test.tick();
select is((test.plan_at('1h')).status, 'ISSUING', 'a pod has the whole lease to report');

select sandbox.set_clock(test.at('300 s')), test.tick();
select is((test.plan_at('1h')).status, 'START_AMBIGUOUS', 'after it the start is ambiguous');

select test.report((test.state('1')).active_attempt_id, 'OK', 7);
select is((test.plan_at('1h')).status, 'WAITING_DECISION', 'a late success mends that');
select test.report((test.state('2')).active_attempt_id, 'NOT_SENT');
select is((test.plan_at('1h', '2')).status, 'PLANNED', 'and a late refusal returns the plan');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
