begin;
select plan(7);
select test.start_imaging();

select test.route('before', test.strip(0, 2));
select test.request('a');
select is(test.route('before', test.strip(0, 2)), 'DUPLICATE',
  'a route that arrived before the request stays unmatched');

select test.route('first', test.strip(0, 1)), test.route('overlap', test.strip(0.5, 1.5));
select test.route('inside', test.strip(0.25, 0.75)), test.route('touch', test.strip(2, 3)),
       test.route('far', test.strip(5, 6));
select is(test.route('first', test.strip(0, 1)), 'DUPLICATE', 'a repeat is recognised');
select is(test.route('first', test.strip(0, 2)), 'CONFLICT', 'and so is another route under a used id');

select is(test.matches('a'), '{first CREDITED 50,overlap CREDITED 25,inside NOTHING_NEW 0,touch NOTHING_NEW 0}',
  'each route that meets the area is recorded, with only what it added');
select is(test.progress('a'), 'ACTIVE 75', 'nothing counts twice');
select results_eq(
  $$select box2d(original_intersection)::text, box2d(applied_intersection)::text,
  round((original_km2 / applied_km2)::numeric, 6)
    from imaging.request_route_match where route_id = 'overlap'$$,
  $$values ('BOX(0.5 0,1.5 2)', 'BOX(1 0,1.5 2)', 2.0)$$, 'a match keeps the original and the applied intersection');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
