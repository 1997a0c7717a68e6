begin;
select plan(3);

select core.enqueue('REFRESH', '{1}', 'TEST');
select core.release_jobs('REFRESH', '{1}', array[test.lease('REFRESH')], 600);

select results_eq($$select status::text, attempts from test.job('REFRESH')$$, $$values ('PENDING', 0)$$,
  'it is pending as before');
select is(test.lease('REFRESH'), null, 'it waits out the delay');

select core.run_now('REFRESH', '{1}', 'REQUESTED');
select isnt(test.lease('REFRESH'), null, 'unless an operator asks for it');

select * from finish();
rollback;
