begin;
select plan(5);

select test.planned_fleet();
select tgu.request_sync(), tgu.request_refresh('1'), tgu.request_rebuild('1');
select test.lease('SYNC') as sync, test.lease('REFRESH') as refresh, test.lease('REBUILD') as rebuild \gset
select sandbox.travel('301 s');
select test.lease('SYNC'), test.lease('REFRESH'), test.lease('REBUILD');
select sandbox.travel('1 s');
select test.planning_digest() as before \gset

select tgu.store_passes(array[
  ('1', :'refresh', 1, 'late', '{A}', array[test.at('2h')], array[test.at('3h')])::tgu.fetched_passes]);
select is(test.planning_digest(), :'before', 'its passes are refused');

select tgu.store_chains(jsonb_build_array(
  ('1', :'rebuild', (test.state()).revision, test.links('{2h,8h}'))::tgu.calculated_chain));
select is(test.planning_digest(), :'before', 'its chain is refused');

select core.renew_jobs('REFRESH', '{1}', array[:'refresh'::uuid]);
select core.release_jobs('REFRESH', '{1}', array[:'refresh'::uuid]);
select core.fail_jobs('REFRESH', '{1}', array[:'refresh'::uuid], '{late}');
select is(test.planning_digest(), :'before', 'it cannot renew, release or fail the job');

select tgu.apply_fleet(:'sync', '[{"norad_id": 2}]');
select is(test.planning_digest(), :'before', 'its fleet is refused');

select tgu.store_passes(array[
  ('1', :'refresh', 1, 'late', '{A}', array[test.at('2h')], array[test.at('3h')]),
  ('1', (test.job('REFRESH')).lease, 1, 'in time', pass_kpp_ids, pass_starts, pass_ends)]::tgu.fetched_passes[])
from tgu.spacecraft_visibility_snapshot;
select is(payload_json, 'in time', 'its passes are refused beside those of the run that took over')
from tgu.spacecraft_visibility_snapshot;

select * from finish();
rollback;
