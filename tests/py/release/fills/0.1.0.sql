-- A working day's data, put in through the functions of release 0.1.0. It must run on that release, so it uses none of
-- the test helpers, which follow the newest schema.
select tgu.request_sync();
select tgu.apply_fleet(c.lease, (
  select jsonb_agg(jsonb_build_object('norad_id', n, 'name', 'SAT-' || n)) from generate_series(1, 6) n))
from tgu.claim_syncs('fill', 1) c;

-- All spacecraft pass over A at once every six hours, and over B twenty minutes later.
create temporary table pass as
select kpp_id, date_trunc('minute', now()) + make_interval(hours => 6 * n, mins => minute) as starts
from generate_series(0, 7) n, (values ('A', 50), ('B', 70)) station (kpp_id, minute)
order by starts;

select tgu.store_passes(jsonb_agg((c.key, c.lease, c.norad_id, p.body, p.kpp_ids, p.starts, p.ends)::tgu.fetched_passes))
from tgu.claim_refreshes('fill', 6) c, (
  select json_agg(json_build_object('stationId', kpp_id, 'startTime', starts, 'endTime', starts + '10 min'))::text,
    array_agg(kpp_id), array_agg(starts), array_agg(starts + '10 min')
  from pass) p (body, kpp_ids, starts, ends);

-- The chains use only the first of those passes, so that a rebuild has plans to add.
select tgu.store_chains(jsonb_agg((
  c.key, c.lease, c.revision,
  array(select (starts, starts + '6 h', 'A', 'A')::tgu.link from pass where kpp_id = 'A' order by starts limit 3)
)::tgu.calculated_chain))
from tgu.claim_rebuilds('fill', 6) c;

-- Spacecraft 1 is accepted, 2 rejected, 3 waits for its decision, 4 is ambiguous, 5 has had no report, and 6 is held.
select tgu.hold_spacecraft('6', 'safe mode');
create temporary table issued as select * from tgu.claim_due_plans('fill', 5);
select tgu.report_starts(jsonb_agg(case spacecraft_id
  when '4' then (attempt_id, 'UNAVAILABLE', null, 'connection reset')::tgu.start_report
  else (attempt_id, 'OK', 4503599627370496 + spacecraft_id::integer, null)::tgu.start_report end))
from issued where spacecraft_id <> '5';
select tgu.apply_decision(gen_random_uuid(), spacecraft_id, plan_id, attempt_id,
  case spacecraft_id when '1' then 'ACCEPTED' else 'REJECTED' end, now(), 'because')
from issued where spacecraft_id in ('1', '2');

-- The outage takes away the third pass over A.
select tgu.declare_outage('A', now() + '12 h', now() + '14 h', 'storm');

select imaging.create_request(area, now() - interval '2 days', now() + ends_in, 'OPTICS', name, max_cloud_cover => 20)
from (values
  ('whole', 'POLYGON((178 0, 179 0, 179 1, 178 1, 178 0))', interval '1 day'),
  ('half, across the antimeridian', 'POLYGON((179 0, -179 0, -179 1, 179 1, 179 0))', '1 day'),
  ('expired', 'POLYGON((10 0, 11 0, 11 1, 10 1, 10 0))', '-1 day')) request (name, area, ends_in);
select imaging.apply_route('r1', 'POLYGON((177 -1, 180 -1, 180 2, 177 2, 177 -1))', now() - interval '1 min', now());

-- A message that will never be read, and a decision that can be replayed.
select core.bury('pcp.tgu.satellite-plan-decision.v1', '{0,0}', '{7,8}', '{key,4}', array['not JSON', convert_to(
  json_build_object('eventId', gen_random_uuid(), 'spacecraftId', spacecraft_id, 'planId', plan_id,
    'attemptId', attempt_id, 'decision', 'ACCEPTED', 'decisionTime', now())::text, 'UTF8')],
  '{MALFORMED,MALFORMED}', '{not JSON,the time zone was set wrongly}')
from issued where spacecraft_id = '4';

-- A refresh, a rebuild and two events have failed, and then the pod stops with a job of each kind in hand.
select tgu.request_sync(), tgu.request_refresh('1'), tgu.request_refresh('2');
select core.fail_jobs('REFRESH', array[c.key], array[c.lease], '{HTTP 503}') from tgu.claim_refreshes('fill', 1) c;
select core.fail_jobs('REBUILD', array[c.key], array[c.lease], '{out of memory}') from tgu.claim_rebuilds('fill', 1) c;
select core.fail_jobs('PUBLISH', array[c.key], array[c.lease], '{no such topic}') from core.claim_events('fill', 2) c;
select tgu.claim_syncs('fill', 1), tgu.claim_refreshes('fill', 1), tgu.claim_rebuilds('fill', 2), core.claim_events('fill', 1);

update core.settings set retention = '30 days';
