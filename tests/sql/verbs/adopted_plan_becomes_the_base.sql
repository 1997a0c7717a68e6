begin;
select plan(7);

select test.planned_fleet();
select gen_random_uuid() as theirs \gset

select is(tgu.adopt_plan(:'theirs', '1', test.at('-1h'), test.at('8h'), 'B', 'cut-over'), 'ADOPTED', 'it is adopted');
select is(test.plans(), '{-1-8 ACCEPTED,1-7 SUPERSEDED,7-13 SUPERSEDED,13-19 PLANNED}', 'plans in its way yield');
select is((test.state()).current_base_plan_id, :'theirs', 'it is the base, under its own id');
select is(committed_end, test.at('8h'), 'the chain is rebuilt from its end') from tgu.claim_rebuilds('pod', 1);
select is(tgu.adopt_plan(:'theirs', '1', test.at('-1h'), test.at('8h'), 'B', 'cut-over'), 'ALREADY_ADOPTED',
  'a script may run twice');

select tgu.adopt_plan(gen_random_uuid(), '1', test.at('-7h'), test.at('-1h'), 'B', 'cut-over');
select is((test.state()).current_base_plan_id, :'theirs', 'and may adopt in any order');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
