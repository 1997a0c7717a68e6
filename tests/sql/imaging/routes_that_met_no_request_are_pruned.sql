begin;
select plan(8);
select test.start_imaging();

select test.clear_request('a');
select test.scene('matched', test.strip(0, 2), 5), test.scene('spare', test.strip(0, 1), 5);
select test.scene('far', test.strip(50, 51), 5, revision => 2), test.scene('bad', test.strip(60, 61), 5);
select imaging.retract_route('bad', 'smeared');

select sandbox.travel('91 days');
update imaging.settings set route_retention = '1 year';
select is(imaging.prune_routes(10), 0, 'a site may keep a longer archive');
update imaging.settings set route_retention = null;
select is(array[imaging.prune_routes(3), imaging.prune_routes(3), imaging.prune_routes(3)], '{3,1,0}',
  'each old route is looked at once');
select is(array_agg(route_id::text order by route_id), '{matched,spare}',
  'one that a completed request would need if it reopened stays') from imaging.route;

select is(array[test.scene('far', test.strip(50, 51), 5, 2), test.scene('far', test.strip(50, 51), 0, 1)],
  '{DUPLICATE,DUPLICATE}', 'a pruned route is still known');
select is(test.scene('far', test.strip(50, 51), 9, 3), 'APPLIED', 'and can be revised');
select is(test.scene('bad', test.strip(60, 61), 5, 2), 'DUPLICATE', 'unless it was retracted');
select imaging.retract_route('matched', 'smeared');
select is(test.progress('a'), 'EXPIRED 50', 'the route that stayed is used');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
