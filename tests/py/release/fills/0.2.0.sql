-- What release 0.2.0 adds to the database that the earlier fills left. It must run on that release.
select tgu.set_station('B', antennas => 2, turnaround => '2 minutes');
select tgu.set_spacecraft_rules('2', target_plan_duration => '8 hours', min_contact => '4 minutes', priority => 2);
select tgu.declare_downtime('3', now() + '30 h', now() + '32 h', 'manoeuvre');

-- Spacecraft 6 moves to B, with contacts that are shorter than its passes.
select tgu.request_rebuild('6');
set constraints all immediate;
select core.release_jobs(j.kind, array[j.key], array[j.lease]) from core.job j where j.kind = 'REBUILD' and j.status = 'RUNNING';
select tgu.store_chains(jsonb_agg((c.key, c.lease, c.revision, array(
  select (p.start_time, p.start_time + '6 h', 'B', 'B', p.start_time, p.start_time + '5 min')::tgu.link
  from tgu.passes p where p.spacecraft_id = c.key and p.kpp_id = 'B' order by p.start_time limit 3)
)::tgu.calculated_chain))
from tgu.claim_rebuilds('fill', 6) c where c.key = '6';

-- NSI's reply lacks most of the fleet.
select core.release_jobs(j.kind, array[j.key], array[j.lease]) from core.job j where j.kind = 'SYNC';
select tgu.apply_fleet(c.lease, '[]') from tgu.claim_syncs('fill', 1) c;

select imaging.create_request('POLYGON((20 0, 21 0, 21 1, 20 1, 20 0))', now() - interval '1 day', now() + '1 day', 'OPTICS',
  'corrected', max_cloud_cover => 20, customer => 'Acme', reference => 'PO-1');
select imaging.apply_route('r2', 'POLYGON((19 -1, 20.5 -1, 20.5 2, 19 2, 19 -1))', now() - interval '1 min', now());
select imaging.assess_route('r2', 'measured on the ground', cloud_cover => 5);

select core.store_waiting_messages('signals', 'pcp.tgu.visibility-windows-changed.v1', '{0}', '{9}', '{1}',
  array[convert_to('{"spacecraftId": "1"}', 'UTF8')], '{1}');
select core.store_dead_letters('pcp.route.georeference.v1', '{0}', '{7}', '{key}', '{not JSON}', '{MALFORMED}', '{not JSON}');
