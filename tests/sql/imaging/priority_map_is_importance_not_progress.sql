begin;
select plan(6);
select test.start_imaging();

create view pg_temp.map as
select box2d(outline)::text as cell, round(importance::numeric, 6)::float8 as importance from imaging.priority_map
order by 1;

select test.request('a', test.box(0, 0, 1.5, 1), importance => 4),
       test.request('b', test.box(1, 0, 1.25, 1), importance => 2);
select test.route('r', test.strip(0, 1));
select results_eq('table map', $$values ('BOX(0 0,1 1)', 4::float8), ('BOX(1 0,2 1)', 2.5)$$,
  'a cell sums importance times share, whatever has been imaged');

select imaging.change_request(test.request_id('a'), importance => 8), imaging.delete_request(test.request_id('b'));
update imaging.settings set cell_size_degrees = 2;
select results_eq('table map', $$values ('BOX(0 0,1 1)', 8::float8), ('BOX(1 0,2 1)', 4)$$,
  'it follows the open requests at once, and a new cell size not yet');

select imaging.rebuild_grid();
select results_eq('table map', $$values ('BOX(0 0,2 2)', 3.000445::float8)$$, 'a rebuild brings the new size');

update imaging.settings set cell_size_degrees = 7;
select imaging.rebuild_grid(), imaging.delete_request(test.request_id('a'));
select test.request('world', test.box(-180, -90, 180, 90));
select results_eq('select count(*), min(importance), max(importance) from map',
  'values (52 * 26::bigint, 1::float8, 1::float8)',
  'cells that do not divide the map are cut at its edge');
select is(count(*), 2::bigint, 'changes of the setting are recorded')
from core.operator_action where subject = 'imaging.settings.cell_size_degrees';

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
