begin;
select plan(5);
select test.start_imaging();

select test.request('a');
select imaging.change_request(test.request_id('a'), importance => 5);
set local timezone = 'Asia/Tokyo';
select is(test.request('a', st_asgeojson(st_reverse(test.box(0, 0, 2, 2)::geometry))), test.request_id('a'),
  'the same content, however it is spelled, returns the existing request');
select is(array_agg(importance), '{5}', 'and changes nothing') from imaging.request;
select throws_ok($$select test.request('a', test.box(0, 0, 3, 3))$$, 'TG409', null, 'another area is a conflict');
select throws_ok($$select test.request('a', required => 90)$$, 'TG409', null, 'and so is another parameter');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
