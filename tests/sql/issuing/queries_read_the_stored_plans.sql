begin;
select plan(3);

select test.planned_fleet(1, 2);
select test.issue();
select tgu.list_plans('1', null, null, null, 2, null) as page \gset

select is(:'page'::json #>> '{items,0,startTime}', '2026-03-01T01:00:00Z', 'plans come in order of start');
select is(:'page'::jsonb #> '{items,0,latestAttempt,processInstanceKey}', '"9007199254741017"',
  'with their latest attempt, whose key is text and keeps its last digit');
select is(tgu.list_plans('1', null, null, null, 2, (:'page'::json ->> 'next')::uuid) #>> '{items,0,startTime}',
  '2026-03-01T13:00:00Z', 'the next page goes on where that one ended');

select * from finish();
rollback;
