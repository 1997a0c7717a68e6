begin;
select plan(14);
select test.start_imaging();

select test.scene('stored', test.strip(0, 1), 5),
  test.scene('last month', test.strip(0, 2), 5, imaged_at => '2030-02-01Z');
select test.clear_request('archive', use_archive => true), test.clear_request('a');
select is(test.matches('archive'), '{stored CREDITED 50}', 'use_archive takes the stored routes within the window');
select imaging.create_request(test.box(0, 0, 2, 2), '2030-01-01Z', '2030-02-02Z', 'OPTICS', use_archive => true,
  id => test.request_id('past'));
select is(test.status_events('past'), '{COMPLETED}', 'and a past window that they fill never expires');

select test.scene('hazy', test.strip(0, 0.5), 30), test.scene('fair', test.strip(0.5, 1), 15);
select imaging.change_request(test.request_id('a'), max_cloud_cover => 10);
select is(test.matches('a'), '{hazy REFUSED 0,fair REFUSED 0}', 'a stricter limit takes credit away');
select imaging.change_request(test.request_id('a'), remove => '{max_cloud_cover}');
select is(test.matches('a'), '{hazy CREDITED 25,fair CREDITED 25}', 'and a removed one gives it');
select alike(test.imaging_refusal($$select imaging.change_request(test.request_id('a'), remove => '{area}')$$),
  'remove: % may name only%');
select alike(test.imaging_refusal($$select imaging.change_request(test.request_id('a'), polarization => 'VV')$$),
  'polarisation: % an OPTICS request');

select test.tick_requests('10 days'), test.tick_requests('1 minute');
select test.scene('after the end', test.strip(1, 1.5), 0, imaged_at => '2030-03-10Z');
select is(imaging.change_request(test.request_id('a'), ends_at => '2030-04-01Z'), 'ACTIVE',
  'an expired one is extended');
select is(test.progress('a'), 'ACTIVE 75', 'and takes the routes that came meanwhile');
select is(sum(request_count), 4::numeric, 'it is on the map again') from imaging.priority_map;
select test.scene('new', test.strip(1.5, 1.75), 0, imaged_at => '2030-03-11Z');
select is(test.progress('a'), 'ACTIVE 87.5', 'and takes new routes');

select is(imaging.change_request(test.request_id('a'), coverage_required_percent => 80), 'COMPLETED',
  'a lower percent may complete it');
select is(test.status_events('a'), '{EXPIRED,ACTIVE,COMPLETED}', 'its customer hears of each step');

select imaging.create_request(test.box(10, 0, 12, 2), '2030-03-01Z', '2030-04-01Z', 'OPTICS', 'shortened',
  max_cloud_cover => 20, id => test.request_id('shortened'));
select test.scene(id, test.strip(10, east), cloud, imaged_at => '2030-03-11Z')
from (values ('first', 11, 0), ('second', 11, 0), ('cloudy', 12, 30)) r (id, east, cloud);
select imaging.change_request(test.request_id('shortened'), '2030-03-10Z', max_cloud_cover => 40);
select is(test.matches('shortened'), '{first CREDITED 50,second REFUSED 0,cloudy REFUSED 0}',
  'an earlier end keeps the credit already given, and no other route after it can earn');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
