begin;
select plan(5);
select test.start_imaging();
select test.request('west'), test.request('east', test.box(10, 0, 12, 2));

-- Each route is "id@longitude".
create function pg_temp.apart(variadic p_routes text[]) returns integer[]
language sql as $$
  select imaging.routes_apart(jsonb_agg(jsonb_build_object(
    'route_id', split_part(route, '@', 1), 'footprint', test.strip(west, west + 0.5),
    'begins_at', core.now(), 'ends_at', core.now()) order by place))
  from unnest(p_routes) with ordinality r (route, place), cast(split_part(route, '@', 2) as float8) west
$$;

select is(pg_temp.apart('a@0', 'b@10', 'c@1', 'd@50'), '{2,4}', 'routes that meet one request stay together');
select is(pg_temp.apart('a@0', 'b@10', 'c@1', 'd@11'), '{}', 'whichever request that is');
select is(pg_temp.apart('a@0', ' a@10', 'c@50', 'd@60'), '{3,4}', 'and so do routes of one id');
select is(pg_temp.apart('a@0', 'b@10', 'c@50', 'd@60'), '{1,2}', 'at most half go apart');
select is(pg_temp.apart('a@0', 'b@10', 'c@999'), '{}', 'a batch with a bad passport stays whole');

select * from finish();
rollback;
