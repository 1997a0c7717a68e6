begin;
select plan(8);

select test.planned_fleet(1, 2), tgu.set_station('A', 2), tgu.set_spacecraft_rules('1', priority => 5);
select test.rebuild('1h', '7h', '13h');
select tgu.store_fleet(lease, '[]') from tgu.claim_fleet('pod', 1);

select tgu.hold_spacecraft('1', 'safe mode');
select is((test.job('FLEET', 'fleet')).reason, 'HELD', 'a hold asks for the fleet job');
select results_eq('select key, priority from tgu.fleet_inputs() order by 1', $$values ('1', 0.001::float8), ('2', 1)$$,
  'which gives the held spacecraft the least priority');
select is(test.live_plans('1'), '{1-7 PLANNED,7-13 PLANNED}', 'it keeps the antennas that nobody else needs');
select is(test.what_if($$select tgu.set_station('A', 1)$$, $$select test.live_plans('1')$$), '{}',
  'and is the first to lose one');

select tgu.store_fleet(lease, '[]') from tgu.claim_fleet('pod', 1);
select tgu.resume_spacecraft('1');
select is((test.job('FLEET', 'fleet')).reason, 'RESUMED', 'the end of the hold asks for the job again');
select is(priority, 5::float8, 'with its own priority') from tgu.fleet_inputs('{1}');
select is(test.what_if($$select tgu.set_station('A', 1)$$, $$select test.live_plans('2')$$), '{}',
  'which counts as before');

select test.sync_list('[{"norad_id": 1, "nsi_id": "a"}, {"norad_id": 2, "nsi_id": "b"}]');
select test.rebuild('1h', '7h', '13h');
select tgu.store_fleet(lease, '[]') from tgu.claim_fleet('pod', 1);
select test.sync_list('[{"norad_id": 1, "nsi_id": "b"}, {"norad_id": 2, "nsi_id": "a"}]');
select results_eq($$select status::text, reason from test.job('FLEET', 'fleet')$$, $$values ('PENDING', 'HELD')$$,
  'a hold for a change of number asks for it too');

select * from finish();
rollback;
