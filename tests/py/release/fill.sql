-- A working day's data, put in through the functions of the latest release. It must run on that release, so it uses
-- none of the test helpers, which follow the unreleased schema. Extend it just after a release that adds a table.
select tgu.request_sync();
select tgu.apply_fleet(c.lease, (select jsonb_agg(jsonb_build_object('norad_id', n, 'name', 'SAT-' || n)) from generate_series(1, 5) n))
from tgu.claim_syncs('fill', 1) c;

create temporary table pass as
select date_trunc('minute', now()) + make_interval(hours => 6 * n, mins => 50) as starts from generate_series(0, 3) n;

select tgu.store_passes(jsonb_agg((
  c.key, c.lease, c.norad_id, '[]', '{A,A,A,A}', array(select starts from pass), array(select starts + '10 min' from pass)
)::tgu.fetched_passes))
from tgu.claim_refreshes('fill', 5) c;

select tgu.store_chains(jsonb_agg((
  c.key, c.lease, c.revision, array(select (starts, starts + '6 h', 'A', 'A')::tgu.link from pass order by starts limit 3)
)::tgu.calculated_chain))
from tgu.claim_rebuilds('fill', 5) c;

-- Spacecraft 1 is accepted, 2 rejected, 3 waits for its decision, 4 is ambiguous, and 5 has had no report.
create temporary table issued as select * from tgu.claim_due_plans('fill', 5);
select tgu.report_starts(jsonb_agg(case spacecraft_id
  when '4' then (attempt_id, 'UNAVAILABLE', null, 'connection reset')::tgu.start_report
  else (attempt_id, 'OK', 2251799813685248 + spacecraft_id::integer, null)::tgu.start_report end))
from issued where spacecraft_id <> '5';
select tgu.apply_decision(gen_random_uuid(), spacecraft_id, plan_id, attempt_id,
  case spacecraft_id when '1' then 'ACCEPTED' else 'REJECTED' end, now(), 'because')
from issued where spacecraft_id in ('1', '2');
select tgu.declare_outage('A', now() + '30 min', now() + '2 h', 'storm');

-- One request completes, one is half covered across the antimeridian, and one has expired.
select imaging.create_request(area, now() - interval '2 days', now() + ends_in, 'OPTICS')
from (values
  ('POLYGON((178 0, 179 0, 179 1, 178 1, 178 0))', interval '1 day'),
  ('POLYGON((179 0, -179 0, -179 1, 179 1, 179 0))', '1 day'),
  ('POLYGON((10 0, 11 0, 11 1, 10 1, 10 0))', '-1 day')) request (area, ends_in);
select imaging.apply_route('r1', 'POLYGON((177 -1, 180 -1, 180 2, 177 2, 177 -1))', now() - interval '1 min', now());

select core.bury('decisions.v1', '{0}', '{7}', '{key}', '{not JSON}', '{MALFORMED}', '{not JSON}');
update core.settings set retention = '30 days';
