begin;
select plan(7);

select test.fleet_by_message();
select test.issue(null) as attempt \gset
select is(test.report(:'attempt', 'UNAVAILABLE'), 'STARTING', 'an unknown outcome is not ambiguous');
select is(test.issue('DEADLINE_EXCEEDED'), :'attempt', 'it is sent again at once');
select is(test.issue(), null, 'but not a third time at once');
select is(tgu.seconds_until_issue(), 1::float8, 'pods are told how long to wait');

select sandbox.travel('1 second');
select is(test.issue('ALREADY_EXISTS'), :'attempt');
select results_eq('select status::text, sends, start_error, resend_at from tgu.plan_issue_attempt',
  $$values ('STARTED', 3, null::text, null::timestamptz)$$, 'ALREADY_EXISTS means started');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
