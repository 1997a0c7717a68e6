begin;
select plan(13);
select test.start_imaging();

select test.clear_request('a');
select test.scene('clear', test.strip(0, 0.5), 5), test.scene('raw', test.strip(0, 1), null),
       test.scene('unknown', test.strip(0.75, 2), -1);
select is(test.matches('a'), '{clear CREDITED 25,raw AWAITING_VALUES 0,unknown AWAITING_VALUES 0}',
  'no cloud cover, or one of -1, earns nothing');
select is((status::text, covered_percent, awaiting_percent), ('ACTIVE'::text, 25::float8, 75::float8),
  'progress shows what waits, counting no ground twice') from imaging.progress;

select is(imaging.assess_route('raw', 'from the quick-look', cloud_cover => 10), 1, 'an operator gives the value');
select is(test.matches('a'), '{clear CREDITED 25,raw CREDITED 25,unknown AWAITING_VALUES 0}', 'and the route earns');
select is(test.scene('raw', test.strip(0, 1), null), 'DUPLICATE', 'its passport is still a repeat');
select alike(test.imaging_refusal($$select imaging.assess_route('raw', 'typo', cloud_cover => 101)$$),
  'cloud_cover: %');
select alike(test.imaging_refusal($$select imaging.assess_route('raw', 'nothing')$$), '% is required');

update imaging.settings set assumed_limits = '{cloud_cover}';
select test.tick_requests('1 minute');
select is(test.progress('a'), 'COMPLETED 100', 'the tick follows a limit that is now assumed');
select is(unchecked_limits, '{cloud_cover}', 'and progress says that it was') from imaging.progress;

update imaging.settings set assumed_limits = '{}';
select imaging.assess_route('clear', 'again', cloud_cover => 90), test.tick_requests('1 minute');
select is(test.matches('a'), '{clear REFUSED 0,raw CREDITED 50,unknown CREDITED 50}',
  'credit given on an assumption outlasts the setting');
select test.scene('raw', test.strip(0, 1), 80, revision => 2);
select is(test.progress('a'), 'ACTIVE 62.5', 'the sender''s next revision outranks an assessment');

select test.clear_request('done', area => test.box(10, 0, 12, 2)), test.scene('west', test.strip(10, 11), 5);
select test.scene('spare', test.strip(10, 11), 5), test.scene('east', test.strip(11, 12), 5);
select test.tick_requests('1 minute'), test.scene('spare', test.strip(10, 11), null, revision => 2);
select test.tick_requests('3 days');
select is_empty($$select from ops.imaging_finding where subject = 'spare'$$,
  'nobody is asked for a value that no request can use');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
