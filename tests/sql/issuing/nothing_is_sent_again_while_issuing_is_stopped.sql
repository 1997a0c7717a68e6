begin;
select plan(4);

select test.fleet_by_message();
select test.issue('UNAVAILABLE') as attempt \gset

select is(test.what_if(stop, 'select test.issue()'), null, stop)
from unnest(array[
  $$select tgu.hold_spacecraft('1', 'safe mode')$$, 'update tgu.settings set issuing_enabled = false',
  'update tgu.spacecraft_snapshot set active = false']) stop;
select is(test.issue(), :'attempt');

select * from finish();
rollback;
