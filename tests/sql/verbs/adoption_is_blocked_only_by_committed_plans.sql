begin;
select plan(8);

select test.planned_fleet();
select test.issue() as attempt \gset
\set adopt 'select tgu.adopt_plan(%L, ''1'', test.at(%L), test.at(%L), ''A'', ''why'')'
select gen_random_uuid() as later, (test.plan_at('1h')).plan_id as ours \gset

select is(tgu.adopt_plan(:'later', '1', test.at('7h'), test.at('12h'), 'A', 'why'), 'ADOPTED',
  'beside an open attempt');
select is(test.what_if(format('select test.decide(%L, ''ACCEPTED'')', :'attempt'),
  'select (test.state()).current_base_plan_id'), :'later', 'whose acceptance leaves the later plan the base');

select sandbox.set_clock(test.at('56 min')), test.decide(:'attempt', 'REJECTED');
select is(test.what_if('select', format(:'adopt', :'ours', '1h', '7h')), 'ADOPTED', 'an expired plan, by its own id');
select is(tgu.adopt_plan(gen_random_uuid(), '1', test.at('1h'), test.at('7h'), 'A', 'why'), 'ADOPTED', 'or by another');
select results_eq($$select plan_id, status::text, adopted from test.plan_at('1h')$$,
  format('values (%L::uuid, ''ACCEPTED'', true)', :'ours'), 'it keeps the id that its attempts name');
select is(tgu.adopt_plan(gen_random_uuid(), '1', test.at('1h'), test.at('7h'), 'A', 'why'), 'ALREADY_ADOPTED');
select is((test.state()).current_base_plan_id, :'later');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
