begin;
select plan(10);
select test.start_imaging();

select test.request('a', begins_at => '2030-03-01 13:00Z');
select is(test.progress('a'), 'ACCEPTED 0', 'before its window a request is ACCEPTED');
select is(test.tick_requests('59 minutes'), 0, 'a tick with nothing due moves nothing');
select is(test.tick_requests('1 minute'), 1, 'the window opens');
select is(test.progress('a'), 'ACTIVE 0', 'and the request is ACTIVE');
select is(test.tick_requests('11 hours'), 0, 'the last instant of the window is still in it');
select is(test.status_events('a'), '{}', 'an open request sends nothing');

select test.tick_requests('1 second');
select is(test.progress('a'), 'EXPIRED 0', 'it expires with no route at all');
select test.tick_requests('1 minute');
select is(test.status_events('a'), '{EXPIRED}', 'with one event, however many ticks follow');

select test.request('late', ends_at => '2030-03-01 01:00Z');
select is(test.status_events('late'), '{EXPIRED}', 'a request created already expired has its event too');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
