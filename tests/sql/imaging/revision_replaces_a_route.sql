begin;
select plan(14);
select test.start_imaging();

select test.clear_request('a'), test.clear_request('east', area => test.box(10, 0, 12, 2));
select test.scene('r', test.strip(0, 2), 5), test.tick_requests('1 minute');
select test.scene('meanwhile', test.strip(0, 0.5), 0);

select is(test.scene('r', test.strip(0, 2), 6, revision => 2), 'APPLIED', 'a higher revision is applied');
select is(test.status_events('a'), '{COMPLETED}', 'and changes nothing if the limits still hold');

select test.scene('r', test.strip(0, 2), 95, revision => 4);
select is(test.matches('a'), '{r REFUSED 0,meanwhile CREDITED 25}', 'the request takes the routes that came meanwhile');
select is(count(*), 4::bigint, 'and is on the map again') from imaging.priority_map where cell_column < 185;
select is(test.scene('r', test.strip(0, 2), 7, revision => 3), 'DUPLICATE', 'a lower revision is a repeat');
select is(test.scene('r', test.strip(0, 2), 7, revision => 4), 'CONFLICT', 'the same one must not differ');

select test.scene('r', test.strip(10, 12), 5, revision => 5);
select is(test.progress('east'), 'COMPLETED 100', 'a footprint that moves earns where it now lies');
select is(refused_for, '{area}', 'and not where it lay') from imaging.matches
where route_id = 'r' and request_id = test.request_id('a');

select test.tick_requests('10 days');
select test.scene('r', test.strip(10, 12), 5, revision => 6, imaged_at => '2030-03-05Z');
select is(test.progress('east'), 'EXPIRED 0', 'a route that turns out too late leaves an old request EXPIRED');
select test.scene('r', test.strip(0, 2), 5, revision => 7);

select results_eq($$
  select from_status::text, to_status::text, sequence, cause from imaging.history
  where request_id = test.request_id('a') order by change_no$$,
  $$values (null, 'ACTIVE', null, 'created'), ('ACTIVE', 'COMPLETED', 1, 'route r was credited'),
    ('COMPLETED', 'ACTIVE', 2, 'route r was revised'), ('ACTIVE', 'EXPIRED', 3, 'the window ended'),
    ('EXPIRED', 'COMPLETED', 4, 'route r was revised')$$,
  'the history has each change with its cause');
select is(array_agg(e ->> 'sequence' || (e ->> 'status') order by o.event_id),
  '{1COMPLETED,2ACTIVE,3EXPIRED,4COMPLETED}', 'and the events are numbered')
from core.outbox o, cast(convert_from(o.value, 'UTF8') as json) e where o.stream = 'request ' || test.request_id('a');

select imaging.retract_route('r', 'smeared'), test.scene('r', test.strip(0, 2), 1, revision => 8);
select is(test.progress('a'), 'EXPIRED 25', 'no revision undoes a retraction');

select test.clear_request('half', area => test.box(20, 0, 22, 2));
select imaging.change_request(test.request_id('half'), '2030-04-01Z');
select test.scene('west', test.strip(20, 21), 5);
select imaging.apply_routes(jsonb_agg(jsonb_build_object('route_id', id, 'footprint', footprint, 'cloud_cover', cloud,
  'revision', revision, 'begins_at', core.now(), 'ends_at', core.now())))
from (values ('east', test.strip(21, 22), 5, 1), ('west', test.strip(20, 21), 95, 2))
  p (id, footprint, cloud, revision);
select is(test.status_events('half') || test.progress('half'), '{EXPIRED,ACTIVE,ACTIVE 50}',
  'a new route does not complete a request on ground that its own batch takes away');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
