begin;
select plan(8);
select test.start_imaging();

-- The example in NREL's report on its Solar Position Algorithm, without its 0.016° of refraction.
select cmp_ok(abs(imaging.sun_elevation('2003-10-17 12:30:30-07', st_point(-105.1786, 39.742476)) - 39.872), '<',
  0.02::float8, 'the elevation agrees with a published one');

select imaging.create_request(area, '2030-03-01Z', '2030-03-02Z', 'OPTICS', name, min_sun_angle => 20,
  id => test.request_id(name))
from (values ('equator', test.box(0, 0, 2, 2)), ('arctic', test.box(0, 75, 2, 76))) r (name, area);
select test.route('midnight', test.box(0, -1, 2, 80), imaged_at => '2030-03-01 00:00Z');
select imaging.apply_route('dim', test.strip(0, 2), core.now(), core.now(), sun_angle => 5);
select test.route('noon', test.box(0, -1, 2, 80), imaged_at => '2030-03-01 12:00Z');

select is(test.matches('equator'), '{midnight REFUSED 0,dim REFUSED 0,noon CREDITED 100}',
  'the passport''s value stands, and without one the clock decides');
select is(test.matches('arctic'), '{midnight REFUSED 0,noon REFUSED 0}',
  'a long strip is judged where it meets a request');
select is(round((failed_limits #> '{sun_angle,value}')::numeric), 7::numeric, 'the match shows the calculated value')
from imaging.matches where route_id = 'noon' and request_id = test.request_id('arctic');
select is(sum(awaiting_percent), 0::float8, 'nothing waits for the sun') from imaging.progress;

select imaging.create_request(area, '2030-03-01Z', '2030-03-02Z', 'OPTICS', name, min_sun_angle => 20,
  id => test.request_id(name))
from (values
  ('two sites', 'MULTIPOLYGON(((4 0,7 0,7 3,4 3,4 0)),((4 75,5 75,5 76,4 76,4 75)))'),
  ('tall', test.box(4, 30, 7, 76))) r (name, area);
select test.route('long', test.box(3, -1, 8, 80), imaged_at => '2030-03-01 12:00Z');
select is(array[test.progress('two sites'), test.progress('tall')], '{ACTIVE 0,ACTIVE 0}',
  'the sun must be high enough on all the ground that a route would earn');
select test.route('south', test.box(3, -1, 8, 50), imaged_at => '2030-03-01 12:00Z');
select is(array_agg(outcome), '{CREDITED,CREDITED}', 'and on no other') from imaging.matches where route_id = 'south';

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
