begin;
select plan(6);
select test.start_imaging();

select test.request(name) from unnest('{a,b,c}'::text[]) name;
select test.route('r', test.strip(0, 1));
select sandbox.travel('1 day');
select is(array[imaging.advance_requests(2), imaging.advance_requests(2), imaging.advance_requests(2)], '{2,1,0}',
  'a step moves no more than its limit');
select is(count(*), 3::bigint, 'tiles stay while a passport may come') from imaging.area_tile;

select test.tick_requests('3 days');
select is_empty('select 1 from imaging.area_tile union all select 1 from imaging.request_cell',
  'and then go, with the cells');
select is(imaging.advance_requests(10), 0, 'a released request is not looked at again');
select ok(st_equals(area, st_makeenvelope(1, 0, 2, 2, 4326)), 'what was never imaged can still be seen')
from imaging.remaining_area where request_id = test.request_id('a');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
