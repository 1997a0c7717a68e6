begin;
select plan(4);
select test.start_imaging();

select imaging.create_request(test.box(0, 0, 2, 2), '2030-03-01Z', '2030-03-02Z', 'optics', 'a',
  max_roll_angle => 20, resolution => 2, min_sun_angle => 30, max_cloud_cover => 10);

select imaging.apply_route(id, test.strip(0, 1), core.now(), core.now(), survey_type, polarisation => polarisation,
  resolution_range => range, resolution_azimuth => azimuth, roll_angle => roll, sun_angle => sun, cloud_cover => cloud)
from (values
  ('radar', 'RSA', null, 1, 1, 0, 45, 0), ('polarised', null, 'VV', 1, 1, 0, 45, 0),
  ('coarse', null, null, 1, 3, 0, 45, 0), ('rolled', null, null, 1, 1, -21, 45, 0),
  ('dark and cloudy', null, null, 1, 1, 0, 29, 11), ('at the limits', null, null, 2, 2, -20, 30, 10),
  ('silent', null, null, null, 1, 0, null, null)
) r (id, survey_type, polarisation, range, azimuth, roll, sun, cloud);

select results_eq(
  $$select outcome, refused_for::text, unchecked::text, round(gained_percent)::integer from imaging.matches
  order by match_no$$,
  $$values ('REFUSED', '{survey_type}', '{}', 0), ('REFUSED', '{survey_type}', '{}', 0),
  ('REFUSED', '{resolution}', '{}', 0),
           ('REFUSED', '{roll_angle}', '{}', 0), ('REFUSED', '{sun_angle,cloud_cover}', '{}', 0),
           ('CREDITED', '{}', '{}', 50), ('AWAITING_VALUES', '{}', '{cloud_cover}', 0)$$,
  'a route that fails a limit earns nothing, nor does one with no value for it');
select is(refusals, '{"survey_type": 2, "resolution": 1, "roll_angle": 1, "sun_angle": 1, "cloud_cover": 1}',
  'progress counts the refusals by reason') from imaging.progress;
select is(failed_limits, '{"sun_angle": {"value": 29, "limit": 30}, "cloud_cover": {"value": 11, "limit": 10}}',
  'a match shows each value beside the limit that it failed') from imaging.matches where route_id = 'dark and cloudy';

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
