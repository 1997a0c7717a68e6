begin;
select plan(5);

select core.enqueue('REFRESH', '{1}', 'FIRST');
select test.lease('REFRESH');
select core.enqueue('REFRESH', '{1}', 'DURING') from generate_series(1, 3);
select is(test.lease('REFRESH'), null, 'no second run starts beside the first');

select core.complete_jobs('REFRESH', '{1}');
select isnt(test.lease('REFRESH'), null, 'one follows it');

select core.complete_jobs('REFRESH', '{1}');
select is(test.lease('REFRESH'), null, 'and no third');
select is((test.job('REFRESH')).status, 'DONE', 'the job is done');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
