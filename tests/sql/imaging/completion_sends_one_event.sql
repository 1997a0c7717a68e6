begin;
select plan(7);
select test.start_imaging();

select test.request('half', required => 50), test.request('whole');
select test.request('early', begins_at => '2030-03-01 12:30Z');
select test.route('west', test.strip(0, 1));
select is(test.progress('half'), 'COMPLETED 50', 'the required percent completes a request');
select is(test.progress('whole'), 'ACTIVE 50', 'and it is 100 by default');

select is(
  (select (o.topic, convert_from(o.key, 'UTF8'), convert_from(o.value, 'UTF8')::jsonb)::text from core.outbox o),
  (select ('pcp.request.status.v1', r.request_id, jsonb_build_object(
     'eventId', r.completed_event_id, 'requestId', r.request_id, 'sequence', 1, 'status', 'COMPLETED',
     'occurredAt', '2030-03-01T12:00:00Z', 'coveragePercent', 50))::text
   from imaging.request r where r.name = 'half'),
  'the event is keyed by the request and says what happened');

select test.route('ahead of the clock', test.strip(0, 2), imaged_at => '2030-03-01 12:30Z');
select is(test.progress('early'), 'COMPLETED 100', 'coverage outranks the window');
select test.tick_requests('1 day');
select is(test.matches('half'), '{west CREDITED 50}', 'a completed request takes no more routes');
select is(test.status_events('half'), '{COMPLETED}', 'and never expires');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
