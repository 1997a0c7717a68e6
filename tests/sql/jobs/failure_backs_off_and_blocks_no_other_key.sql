begin;
select plan(4);

select core.enqueue('REFRESH', '{1}', 'TEST');
update core.job set attempts = 5;
select test.fail('REFRESH');
select core.enqueue('REFRESH', '{1,2}', 'TEST');

select is((test.job('REFRESH')).last_error, 'broken', 'the cause is kept');
select is(array(select key from core.claim_jobs('REFRESH', 'pod', 9)), '{2}', 'only the other key runs, signal or not');

select sandbox.travel('64 s');
select is(array(select key from core.claim_jobs('REFRESH', 'pod', 9)), '{1}', 'the sixth failure waits 2^6 seconds');

select core.complete_jobs('REFRESH', '{1}');
select results_eq($$select attempts, last_error from test.job('REFRESH')$$, $$values (0, null)$$,
  'a success clears the count and the cause');

select * from finish();
rollback;
