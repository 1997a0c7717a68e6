begin;
select plan(4);

select test.planned_fleet();
select (test.state()).revision, sandbox.set_clock(test.at('10 min')) \gset

select test.refetch('{1h,7h,13h,19h}');
select results_eq('select fetched_at, updated_at from tgu.spacecraft_visibility_snapshot',
  $$values (test.at('10 min'), test.at('0h'))$$, 'the same body only moves fetched_at');
select is((test.job('REBUILD')).status, 'DONE', 'it queues no rebuild');
select is((test.state()).revision, :revision::bigint, 'and voids none');

select test.refetch('{2h,8h}');
select is(array(select pass_starts::text from tgu.claim_rebuilds('pod', 9)),
  array[array[test.at('2h'), test.at('8h')]::text], 'another body queues a rebuild, which is given the stored passes');

select * from finish();
rollback;
