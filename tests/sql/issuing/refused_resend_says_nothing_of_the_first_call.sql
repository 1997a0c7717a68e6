begin;
select plan(5);

select test.fleet_by_message();
select is(test.what_if($$select test.issue('RESOURCE_EXHAUSTED')$$, 'select status from tgu.plan_issue_attempt'),
  'FAILED', 'the refusal of the only call fails the attempt');

select test.issue('UNAVAILABLE') as attempt \gset
select test.issue(null);
select is(test.report(:'attempt', 'RESOURCE_EXHAUSTED'), 'STARTING', 'the refusal of a resend does not');
select is(test.report(:'attempt', 'NOT_SENT'), 'STARTING', 'nor does a resend that never left');

select test.decide(:'attempt', 'ACCEPTED');
select is(test.report(:'attempt', 'PERMISSION_DENIED'), 'AMBIGUOUS');
select is(test.open_flags(), '{}', 'and it contradicts no decision');

select * from finish();
rollback;
