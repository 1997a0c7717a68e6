begin;
select plan(3);

select sandbox.set_clock(test.at('0h'));
select imaging.create_request('POLYGON((0 0, 2 0, 2 2, 0 2, 0 0))', test.at('0h'), test.at('9h'), 'OPTICS');
select imaging.apply_route('r', 'POLYGON((0 0, 1 0, 1 2, 0 2, 0 0))', test.at('0h'), test.at('1 min'), 'OPTICS');
select imaging.apply_route('far', 'POLYGON((9 0, 10 0, 10 2, 9 2, 9 0))', test.at('0h'), test.at('1 min'), 'OPTICS');
select sandbox.set_clock(test.at('400 days'));
select test.tick();
select test.tick();

select results_eq('select status::text, round(covered_percent)::integer from imaging.progress',
  $$values ('EXPIRED', 50)$$, 'a request outlives retention');
select is((select count(*) from imaging.matches), 1::bigint, 'and so does its match');
select is(array(select route_id::text from imaging.route), '{r}', 'but not a route that met no request');

select * from finish();
rollback;
