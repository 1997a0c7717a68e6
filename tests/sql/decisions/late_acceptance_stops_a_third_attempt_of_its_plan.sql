begin;
select plan(5);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as first \gset
select tgu.resolve_attempt(:'first', 'NOT_STARTED', 'I saw none'), test.rebuild('1h', '7h');
select sandbox.set_clock(test.at('1 min'));
select test.issue() as second \gset
select is(test.decide(:'first', 'ACCEPTED'), 'STALE', 'its own plan is on its way again');

select is(test.what_if(
  format('select test.decide(%L, ''ACCEPTED''); select tgu.record_acceptance(%L, ''twice'')', :'second', :'first'),
  'select test.open_flags()::text || (select count(*) from ops.check_invariants())'), '{}0',
  'that both were accepted can be recorded');

select test.decide(:'second', 'REJECTED');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'the copy is rejected, and the first stands');
select is(test.open_flags(), '{}');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
