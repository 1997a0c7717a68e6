begin;
select plan(4);
select test.start_imaging();

select test.request('a');
create function pg_temp.passport(p_id text, p_footprint text, p_more jsonb default '{}') returns jsonb language sql
return jsonb_build_object('route_id', p_id, 'footprint', p_footprint, 'begins_at', core.now(), 'ends_at', core.now())
  || p_more;

-- Stands in for a failure inside GEOS, which comes as an internal error in the middle of matching.
create function pg_temp.fail() returns trigger language plpgsql as $$ begin raise internal_error; end $$;
create trigger fail before insert on imaging.request_route_match
for each row when (new.route_id = 'cursed') execute function pg_temp.fail();

select results_eq($$
  select item, error_class from imaging.apply_routes(jsonb_build_array(
    pg_temp.passport('west', test.strip(0, 1)), pg_temp.passport('line', 'LINESTRING(0 0,1 1)'),
    pg_temp.passport('west', test.strip(0, 1)), pg_temp.passport('west', test.strip(0, 2)),
    pg_temp.passport('cursed', test.strip(0, 2)), pg_temp.passport('rolled', test.strip(0, 2), '{"roll_angle": 200}'),
    pg_temp.passport('undated', test.strip(0, 2), '{"ends_at": "soon"}'), '7'::jsonb,
    pg_temp.passport('east', test.strip(1, 2)), pg_temp.passport('surplus', test.strip(0, 2))))
  order by item$$,
  $$values (2, 'INVALID'), (4, 'CONFLICT'), (5, 'GEOMETRY_FAILED'), (6, 'INVALID'),
           (7, 'INVALID'), (8, 'INVALID')$$,
  'only the items that cannot be applied come back');
select is(test.matches('a'), '{west CREDITED 50,east CREDITED 50}',
  'the others count, in order, until the request is done');
select is(test.status_events('a'), '{COMPLETED}', 'with one event');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
