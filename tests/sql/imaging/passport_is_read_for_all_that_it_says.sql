begin;
select plan(13);
select test.start_imaging();

create function pg_temp.item(p_properties text) returns text language sql
return format('{"type": "Feature", "properties": {%s}, "geometry": %s}', p_properties,
  st_asgeojson(test.strip(0, 1)::geometry));
create function pg_temp.stored(p_passport jsonb) returns jsonb language plpgsql as $$
declare
  v_id constant text := gen_random_uuid();
begin
  perform imaging.apply_routes(jsonb_build_array(jsonb_build_object(
    'route_id', v_id, 'footprint', test.strip(0, 1), 'begins_at', core.now(), 'ends_at', core.now()) || p_passport));
  return (
    select jsonb_strip_nulls(jsonb_build_object(
      'type', survey_type, 'channels', polarisation, 'cloud', cloud_cover, 'sun', sun_angle, 'roll', roll_angle,
      'range', resolution_range, 'azimuth', resolution_azimuth))
    from imaging.route where route_id = v_id);
end $$;

select is(pg_temp.stored('{"interferometry": true}'), '{"type": "RSA"}', 'interferometry is a sign of radar');
select is(pg_temp.stored('{"interferometry": false}'), '{"type": "OPTICS"}', 'but a field left at false is none');
select is(pg_temp.stored('{"polarization": ["vv", "VH"]}'), '{"type": "RSA", "channels": ["VH", "VV"]}',
  'so is a list of polarizations');
select is(pg_temp.stored('{"survey_type": "sar"}'), '{"type": "RSA"}', 'SAR is RSA');

select is(pg_temp.stored(jsonb_build_object('sun_angle', 33, 'footprint',
    pg_temp.item('"eo:cloud_cover": 95, "view:sun_elevation": 40, "view:off_nadir": 3, "gsd": 10'))),
  '{"type": "OPTICS", "cloud": 95, "sun": 33, "roll": 3, "range": 10}',
  'a STAC Item gives what the passport does not');
select is(pg_temp.stored(jsonb_build_object('footprint', format('{"type": "FeatureCollection", "features": [%s]}',
    pg_temp.item('"sar:resolution_range": 20, "sar:resolution_azimuth": 22, "gsd": 10, "eo:cloud_cover": null')))),
  '{"type": "RSA", "range": 20, "azimuth": 22}', 'also as the one result of a search, and for radar');

select is(pg_temp.stored('{"ends_at": "2030-03-01 13:00Z"}'), '{"type": "OPTICS"}', 'a clock may be an hour ahead');
select alike(test.imaging_refusal($$select test.route('typo', test.strip(0, 1), '2031-03-01Z')$$),
  'ends_at: % more than an hour in the future%', 'but a mistyped year is refused');
select alike(test.imaging_refusal($$select imaging.apply_route('typo', test.strip(0, 1), '2029-03-01Z', core.now())$$),
  'begins_at: % more than a day before%', 'also in the beginning, where it would overlap every window since');

select imaging.create_request(test.box(50, 0, 52, 2), '2030-03-01Z', '2030-03-02Z', 'SAR', 'radar', resolution => 5,
  polarization => '{VV}', id => test.request_id('radar'));
select is(polarisation, '{VV}', 'a request takes the same spellings') from imaging.request;
select imaging.apply_route(id, test.strip(50, 51), core.now(), core.now(), polarization => 'VV',
  resolution_range => range, resolution_azimuth => azimuth)
from (values ('one', 1, null), ('coarse', null, 9), ('zeros', 0, 0), ('both', 1, 5)) r (id, range, azimuth);
select is(test.matches('radar'), '{one AWAITING_VALUES 0,coarse REFUSED 0,zeros AWAITING_VALUES 0,both CREDITED 50}',
  'a radar''s resolution needs both its values, and 0 is none');
select alike(test.imaging_refusal($$select imaging.apply_route('r', test.strip(0, 1), core.now(), core.now(),
  polarisation => 'VV', polarization => 'HH')$$), 'polarisation: % differ', 'two spellings must agree');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
