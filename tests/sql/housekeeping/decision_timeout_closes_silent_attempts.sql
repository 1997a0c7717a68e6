begin;
select plan(6);

select test.planned_fleet(1, 2);
update tgu.settings set decision_timeout = '1h';
select test.issue(null) as attempt \gset
select test.report(:'attempt', 'OK', 7);

select sandbox.set_clock(test.at('1h 59 min')), test.tick();
select is(array(select status from tgu.plan_issue_attempt order by spacecraft_id), '{STARTED,AMBIGUOUS}',
  'the timeout counts from the plan''s start');

select sandbox.set_clock(test.at('2h')), test.tick();
select results_eq('select status::text, cause from tgu.plan_issue_attempt',
  $$values ('FAILED', 'DECISION_TIMEOUT'), ('FAILED', 'DECISION_TIMEOUT')$$, 'then both kinds of silence are closed');
select is((test.plan_at('1h')).status, 'EXPIRED', 'the plan is never issued again');

select test.rebuild('7h', '13h'), sandbox.set_clock(test.at('6h'));
select isnt(test.issue(), null, 'the next one is');
select test.decide(:'attempt', 'ACCEPTED');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'an acceptance that comes after all is applied');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
