begin;
select plan(4);

select test.calmly_at('1461 days 12:00'), test.clear_request('a');
select test.clear_request('b', area => test.box(5, 0, 7, 2));
select test.scene('raw', test.strip(0, 2), null), test.scene('never', test.strip(5, 7), null);
select test.calmly_at('1462 days 12:00');
select is(array(select subject from ops.attention where kind = 'AWAITING_VALUES'), '{}', 'a value may take a day');

select test.calmly_at('1463 days 13:00');
select is(array(select subject from ops.attention where kind = 'AWAITING_VALUES'), '{never,raw}',
  'then the routes show');
select replace(replace(remedy, '<why>', 'from the quick-look'), '<cloud_cover>', '5')
from ops.attention where subject = 'raw' \gexec
select is(test.progress('a'), 'COMPLETED 100', 'the remedy credits the route');

select test.calmly_at('1470 days');
select is(array(select subject from ops.attention where kind = 'AWAITING_VALUES'), '{}',
  'a route goes too when its request is long over');

select * from finish();
rollback;
