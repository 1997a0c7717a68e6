begin;
select plan(7);
select test.start_imaging();

-- As release 0.1.0 stored them.
insert into imaging.route (route_id, footprint, begins_at, ends_at, survey_type, received_at, arrival_no, cloud_cover)
select id, st_multi(st_geomfromtext(footprint, 4326)), begins_at::timestamptz, ends_at::timestamptz, 'OPTICS',
       '2030-03-01 11:30Z', 0, 0
from (values
  ('inside out', st_astext(st_difference(test.box(-180, -90, 180, 90)::geometry, test.box(100, -90, 125, 90))),
    '2030-03-01 11:00Z', '2030-03-01 11:01Z'),
  ('next month', test.strip(0, 2), '2030-04-01 11:00Z', '2030-04-01 11:01Z'),
  ('a year long', test.strip(0, 2), '2029-03-01 11:00Z', '2030-03-01 11:01Z'),
  ('far', test.strip(50, 51), '2030-03-01 11:00Z', '2030-03-01 11:01Z'),
  ('sound', test.strip(0, 1), '2030-03-01 11:00Z', '2030-03-01 11:01Z')) r (id, footprint, begins_at, ends_at);

select imaging.create_request(test.box(0, 0, 2, 2), '2030-03-01Z', '2030-05-01Z', 'OPTICS', 'archive',
  use_archive => true, id => test.request_id('archive'));
select is(test.matches('archive'), '{sound CREDITED 50}', 'what was stored wrongly completes no new request');
select is(imaging.apply_route('a year long', test.strip(0, 2), '2029-03-01 11:00Z', '2030-03-01 11:01Z',
  cloud_cover => 0), 'DUPLICATE', 'its passport is still a repeat');
select test.scene('next month', test.strip(0, 2), 0, revision => 2);
select is(test.progress('archive'), 'COMPLETED 100', 'and a revision mends it');

-- That release took every missing value as met.
update imaging.settings set assumed_limits = '{cloud_cover}';
select test.clear_request('a', area => test.box(10, 0, 12, 2)), test.scene('raw', test.strip(10, 11), null);
update imaging.settings set assumed_limits = '{}';
select imaging.change_request(test.request_id('a'), max_cloud_cover => 40);
select is(test.matches('a'), '{raw CREDITED 50}', 'credit already given outlasts a change of the limits');
select imaging.change_request(test.request_id('a'), resolution => 3);
select is(awaited, '{resolution}', 'but not a new limit') from imaging.matches where route_id = 'raw';

select sandbox.travel('1 year'), imaging.prune_routes(10);
select is_empty('table imaging.pruned_route', 'that release promised to keep its routes');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
