begin;
select plan(9);

select test.two_on_one_antenna();

select is(test.store_chain('2', test.links('{2h,7h 11 min,14h}')), 'PENDING',
  'a chain that needs an antenna during its turnaround is calculated again');
select is(test.plans('2'), '{2-8 PLANNED,8-14 PLANNED}', 'and changes nothing');
select is((test.job('REBUILD', '2')).last_error, null, 'which is no failure');
select count(test.store_chain('2', test.links('{2h,7h,14h}'))) from generate_series(1, 20);
select matches((test.job('REBUILD', '2')).last_error, 'antenna that is taken', 'unless it never ends');
select is(test.store_chain('2', test.links('{2h,7h 12 min,14h}')), 'DONE', 'the antenna is free when the turnaround ends');
select is(test.store_chain('1', test.links('{1h,7h,14h}')), 'DONE',
  'a spacecraft may take over its own contact, and the end of a chain holds no antenna');

select throws_ok($$insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id)
  values ('2', test.at('1h 5 min'), test.at('2h'), 'A')$$, '23P01',
  'A has no free antenna for 2 at 2026-03-01T01:05:00Z', 'an insert by hand is refused');
select throws_ok($$update tgu.planned_plan set contact_end = test.at('2h') where start_time = test.at('1h')$$, '23P01',
  null, 'so is a longer contact');
select throws_ok($$update tgu.planned_plan set status = 'PLANNED' where spacecraft_id = '1' and status = 'SUPERSEDED'$$,
  '23P01', null, 'and a plan that comes back');

select * from finish();
rollback;
