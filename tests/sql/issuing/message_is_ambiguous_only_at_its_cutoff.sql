begin;
select plan(5);

select test.fleet_by_message(1, 2);
select test.issue('UNAVAILABLE') as attempt \gset
-- Both are due again together, and the claim below takes only one.
update tgu.plan_issue_attempt set report_by = report_by - interval '1 s' where attempt_id = :'attempt';

select sandbox.set_clock(test.at('54 min 59 s')), test.tick();
select is((select attempt_id from tgu.claim_due_plans('pod', 1)), :'attempt', 'it is sent up to the cutoff');

select sandbox.set_clock(test.at('55 min'));
select is(test.issue(), null, 'and not from then on');
select test.tick();
select results_eq('select status::text from tgu.plan_issue_attempt order by spacecraft_id',
  '{STARTING, AMBIGUOUS}'::text[], 'the tick spares only the call that is under way');
select is(test.report(:'attempt', 'UNAVAILABLE'), 'AMBIGUOUS');
select is((test.plan_at('1h')).status, 'START_AMBIGUOUS');

select * from finish();
rollback;
