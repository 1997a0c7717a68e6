begin;
select plan(5);

create function test.offered() returns integer
language sql
return json_array_length(ops.stapi_answer('optics', '{"limit": 10}', test.box(0, 0, 2, 2),
  jsonb_build_array(test.opportunity('9h'), test.opportunity('47h')), '') -> 'features');

select test.planned_fleet(), test.calmly_at('0h'), test.order('a'), tgu.hold_spacecraft('1', 'safe mode');
select test.forecast(test.opportunity('9h'), test.opportunity('47h'));
select is(test.offered(), 0, 'a search offers nothing, under a plan or beyond the schedule');
select results_eq('select tasking, order_by from ops.opportunities',
  $$values ('HELD', null::timestamptz), ('HELD', null)$$, 'the stored opportunities say why');
select is((select next_taskable from ops.outlook), null, 'none of them is taskable');
select ok(not test.is_unmeetable('a'), 'but a hold may end, so the request may yet be met');

select tgu.resume_spacecraft('1');
select is(test.offered(), 2, 'they are offered again when it does');

select * from finish();
rollback;
