begin;
select plan(5);

update core.settings set max_job_attempts = 2;
select core.enqueue('REFRESH', '{1}', 'TEST');
select test.fail('REFRESH');
select sandbox.travel('1 min');
select test.fail('REFRESH');
select sandbox.travel('1 day');

select results_eq($$select status::text, last_error from test.job('REFRESH')$$, $$values ('FAILED', 'broken')$$,
  'after max_job_attempts it is FAILED with its cause');
select is(test.lease('REFRESH'), null, 'and is not tried again');

select core.enqueue('REFRESH', '{1}', 'AGAIN');
select results_eq($$select status::text, attempts from test.job('REFRESH')$$, $$values ('PENDING', 0)$$,
  'a signal revives it');

update core.settings set max_job_attempts = 1;
select test.lease('REFRESH') as lease \gset
select core.enqueue('REFRESH', '{1}', 'DURING');
select core.fail_jobs('REFRESH', '{1}', array[:'lease'::uuid], '{broken}');
select is((test.job('REFRESH')).status, 'PENDING', 'so does one that came during the last attempt');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
