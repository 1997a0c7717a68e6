begin;
select plan(5);

select test.planned_fleet();
select sandbox.set_clock(test.at('-5h'));

select throws_ok($$select tgu.claim_plan((test.plan_at('7h')).plan_id, 'pod')$$, 'TG409', null, 'not a later plan');
select throws_ok($$select tgu.claim_plan(gen_random_uuid(), 'pod')$$, 'TG404', null, 'not an unknown one');
select is(start_time, test.at('1h'), 'the earliest, ahead of its time')
from tgu.claim_plan((test.plan_at('1h')).plan_id, 'pod');
select throws_like($$select tgu.claim_plan((test.plan_at('7h')).plan_id, 'pod')$$, '%open attempt%',
  'and never beside an open attempt');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
