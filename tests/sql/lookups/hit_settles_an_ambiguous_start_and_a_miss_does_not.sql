begin;
select plan(9);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue('UNAVAILABLE') as attempt \gset

select is(test.look_up(null), 1, 'an ambiguous start is looked up');
select is((test.attempt(:'attempt')).status, 'AMBIGUOUS', 'a miss settles nothing');
select alike((select detail from ops.attention), '%shows no instance, which proves nothing.');
select is(test.look_up(null), 0, 'it is not looked up again at once');

select sandbox.travel('2 s'), test.look_up(null, p_error => 'Camunda answered HTTP 403');
select alike((select detail from ops.attention), '%only if sure. The last search failed: Camunda answered HTTP 403.');

select sandbox.travel('2 s'), test.look_up('{9007199254741017}');
select results_eq('select status::text, cause, process_instance_key from tgu.plan_issue_attempt',
  $$values ('STARTED', 'FOUND_IN_CAMUNDA', 9007199254741017)$$, 'a hit does');
select is(test.kinds(), '{}');

select sandbox.travel('1 min');
select is(test.look_up(null), 0, 'and ends the search');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
