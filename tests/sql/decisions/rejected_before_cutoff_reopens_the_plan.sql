begin;
select plan(5);

select test.planned_fleet();
select test.issue() as attempt \gset
select sandbox.set_clock(test.at('54 min 59 s'));
select test.decide(:'attempt', 'REJECTED');

select results_eq($$select status::text, issue_not_before from test.plan_at('1h')$$, $$values ('PLANNED', core.now())$$,
  'a second before the cutoff, the plan is PLANNED again from now');
select results_eq('select status::text, decision_reason from tgu.plan_issue_attempt',
  $$values ('REJECTED', 'because')$$,
  'the decision starts no attempt, and its reason is kept');
select is((test.job('REBUILD')).status, 'PENDING', 'a rebuild is queued');

select test.rebuild('1h', '7h');
select is((test.attempt(test.issue())).plan_id, (test.attempt(:'attempt')).plan_id,
  'then the same plan is issued anew');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
