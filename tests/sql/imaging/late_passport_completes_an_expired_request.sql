begin;
select plan(6);
select test.start_imaging();

select test.request('a'), test.request('b', test.box(10, 0, 12, 2));
select test.tick_requests('1 day');

select test.route('imaged too late', test.strip(0, 2), imaged_at => '2030-03-02 00:00:01Z');
select test.route('imaged too early', test.strip(0, 2), imaged_at => '2030-02-28 23:58Z');
select is(test.matches('a'), '{}', 'a route outside the window is no match');

select test.route('west', test.strip(0, 1));
select is(test.progress('a'), 'EXPIRED 50', 'one imaged in time still counts');
select test.route('east', test.strip(1, 2));
select is(test.status_events('a'), '{EXPIRED,COMPLETED}', 'and may complete the request, with a second event');

select sandbox.travel('3 days');
select test.route('very late', test.strip(10, 12));
select is(test.progress('b'), 'EXPIRED 0', 'after the late window nothing counts, whether or not a tick has run');

update imaging.settings set late_passport_window = '0';
select test.request('c', test.box(20, 0, 22, 2), ends_at => core.now() - interval '1 second');
select test.route('no grace', test.strip(20, 22));
select is(test.status_events('c'), '{EXPIRED}', 'a late window of 0 gives a single event');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
