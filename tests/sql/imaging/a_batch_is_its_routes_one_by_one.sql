begin;
select plan(4);
select test.start_imaging();

-- Overlapping strips, of which every fifth is radar, over areas of many tiles that end at different times.
create temp table passport as
select n, st_astext(st_makeenvelope(n * 7 % 40 / 10.0 - 2, -3, n * 7 % 40 / 10.0 - 1.85, n % 3 + 1)) as footprint,
       case when n % 5 = 0 then 'RSA' else 'OPTICS' end as survey_type
from generate_series(1, 40) n;

create function pg_temp.order_areas(p_name text) returns void
language sql as $$
  select test.request(p_name || required, st_astext(st_buffer(st_point(0, 0), 2, 200)), required => required)
  from unnest(array[5, 50, 100]) required
$$;

select pg_temp.order_areas('single ');
select imaging.apply_route(n::text, footprint, core.now(), core.now(), survey_type) from passport order by n;
create temp table single as
select required, test.progress('single ' || required), test.matches('single ' || required)
from unnest(array[5, 50, 100]) required;

select pg_temp.order_areas('batch ');
select is_empty($$
  select imaging.apply_routes(jsonb_agg(to_jsonb(p) || jsonb_build_object(
    'route_id', 'again ' || n, 'begins_at', core.now(), 'ends_at', core.now()) order by n))
  from passport p$$, 'every route is applied');

select results_eq(
  $$select test.progress('batch ' || required), replace(test.matches('batch ' || required)::text, 'again ', '')
    from single order by required$$,
  $$select progress, matches::text from single order by required$$,
  'each route earns the same, and none after the one that completes a request');
select results_eq($$select test.status_events('batch ' || required) from single order by required$$,
  $$values ('{COMPLETED}'::text[]), ('{COMPLETED}'), ('{}')$$, 'the smaller demands are met, with one event each');
select is_empty('table imaging.invariant_breaches', 'the books balance');

select * from finish();
rollback;
