begin;
select plan(6);

select test.planned_fleet();
select test.issue() as attempt, gen_random_uuid() as event, (test.plan_at('1h')).plan_id,
  (test.state()).chain_version \gset

select is(tgu.apply_decision(:'event', '1', :'plan_id', :'attempt', 'ACCEPTED', test.at('-1 s')), 'APPLIED',
  'it is applied');
select results_eq('select status::text, finished_at, decision_event_id from tgu.plan_issue_attempt',
  format($$values ('ACCEPTED', test.at('-1 s'), %L::uuid)$$, :'event'), 'the attempt has its time and its event');
select results_eq($$select status::text, accepted_at from test.plan_at('1h')$$,
  $$values ('ACCEPTED', test.at('-1 s'))$$,
  'the plan is accepted');
select results_eq('select current_base_plan_id, active_plan_id, active_attempt_id, chain_version from test.state()',
  format('values (%L::uuid, null::uuid, null::uuid, %s::bigint)', :'plan_id', :chain_version + 1),
  'it is the base, and nothing is active');
select results_eq('select status::text, reason from tgu.plan_recalculation_job',
  $$values ('PENDING', 'PLAN_ACCEPTED')$$,
  'a rebuild is queued');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
