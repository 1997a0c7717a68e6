-- A statement that waited for a request's row has an older clock than the tick that it waited for.
begin;
select plan(4);
select test.start_imaging();

select test.clear_request('a'), test.scene('r', test.strip(0, 1), 5), test.tick_requests('12 hours 1 second');
select sandbox.set_clock('2030-03-01 23:59:59Z');
select imaging.assess_route('r', 'again', cloud_cover => 6);
select is(test.status_events('a'), '{EXPIRED}', 'an expired request stays so');
select is(imaging.change_request(test.request_id('a'), '2030-03-03Z'), 'ACTIVE', 'until it is extended');

select sandbox.set_clock('2030-02-28 23:59:59Z');
select is(imaging.change_request(test.request_id('a'), max_cloud_cover => 30), 'ACTIVE', 'and one that has begun too');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
