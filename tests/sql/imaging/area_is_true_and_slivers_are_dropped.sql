begin;
select plan(5);
select test.start_imaging();

select test.request('arctic', test.box(30, 60, 90, 80));
select test.route('southern half', test.box(20, 50, 100, 70));
select is(test.progress('arctic'), 'ACTIVE 61.984', 'half the degrees is not half the area');

select test.request('seam'), test.request('gap', test.box(10, 0, 12, 2));
select test.route('a', test.strip(0, 1)), test.route('b', test.strip(1.000001, 2));
select is(test.progress('seam'), 'COMPLETED 100', 'an 11 cm seam between footprints is rounding');
select test.route('c', test.strip(10, 11)), test.route('d', test.strip(11.000004, 12));
select is((status::text, covered_percent), ('ACTIVE'::text, 99.9998::float8), 'a 44 cm gap is real')
from imaging.progress where name = 'gap';

select test.request('pinhole', test.box(100, -40, 170, 40));
select test.route('all but a square metre',
  'POLYGON((99 -41,171 -41,171 41,99 41,99 -41),(120 0,120.00001 0,120.00001 0.00001,120 0.00001,120 0))');
select is((status::text, covered_percent), ('ACTIVE'::text, 99.999999::float8), 'a rounded percentage never completes')
from imaging.progress where name = 'pinhole';

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
