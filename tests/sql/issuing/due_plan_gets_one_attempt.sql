begin;
select plan(7);

select test.planned_fleet();
select sandbox.set_clock(test.at('-1 s'));
select is(test.issue(), null, 'a plan is not due before notification_before_start');
select is(tgu.seconds_until_issue(), 1::float, 'the pod is told when it will be');

select sandbox.set_clock(test.at('0h'));
select * from tgu.claim_due_plans('pod', 9) \gset
select is((:'plan_id'::uuid, :'start_time'::timestamptz, :'end_time'::timestamptz, :'kpp_id'::text),
  ((test.plan_at('1h')).plan_id, test.at('1h'), test.at('7h'), 'A'::text), 'the claim has all that the process needs');
select is((test.attempt(:'attempt_id')).status, 'STARTING', 'the attempt is STARTING');
select is(test.plans(), '{1-7 ISSUING,7-13 PLANNED,13-19 PLANNED}', 'the plan is ISSUING');
select is((test.state()).active_attempt_id, :'attempt_id', 'the planning state points at the attempt');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
