begin;
select plan(4);
select test.start_imaging();

create temp table sent (id, footprint, imaged_at, interferometry) as values
  ('four corners', 'POLYGON((99 77,104 77.5,103 80,98 79.6,99 77))', core.now(), null),
  ('across 180°', 'POLYGON((179 60,-179 60.5,-179.2 62,178.8 61.5,179 60))', core.now(), true),
  ('next year', test.strip(0, 1), '2031-03-01Z', null),
  ('STAC', format('{"type": "Feature", "properties": {"eo:cloud_cover": 95}, "geometry": %s}',
    st_asgeojson(test.strip(0, 1)::geometry)), core.now(), null);

-- As release 0.1.0 stored them.
insert into imaging.route (route_id, footprint, begins_at, ends_at, survey_type, interferometry, received_at)
select id, imaging.read_footprint(footprint, 'footprint', 'planar'), imaged_at, imaged_at, 'OPTICS', interferometry,
       core.now()
from sent;

select is(array_agg(imaging.apply_route(id, footprint, imaged_at, imaged_at, interferometry => interferometry)::text),
  array_fill('DUPLICATE'::text, '{4}'), 'each is a repeat, though it would now be read otherwise') from sent;
select is(imaging.apply_route('STAC', test.strip(0, 2), core.now(), core.now()), 'CONFLICT',
  'another footprint is not');
select is(imaging.apply_route(id, footprint, imaged_at, imaged_at, interferometry => false), 'CONFLICT',
  'nor is another value') from sent where id = 'across 180°';
select is(imaging.apply_route('STAC', test.strip(0, 2), core.now(), core.now(), revision => 2), 'APPLIED',
  'and it can be revised');

select * from finish();
rollback;
