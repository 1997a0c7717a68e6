begin;
select plan(4);

select sandbox.set_clock(test.at('0h'));
select core.enqueue('REFRESH', '{1}', 'TEST');
select test.lease('REFRESH') as first \gset
select is((test.job('REFRESH')).locked_until, test.at('300 s'), 'a lease lasts worker_lock_ttl');

select sandbox.travel('200 s');
select core.renew_jobs('REFRESH', '{1}', array[:'first'::uuid]);
select sandbox.travel('200 s');
select is(test.lease('REFRESH'), null, 'a renewed lease is not taken over');

select sandbox.travel('101 s');
select isnt(coalesce(test.lease('REFRESH'), :'first'), :'first', 'one that has ended is, under a new lease');
select is((test.job('REFRESH')).attempts, 2, 'and the crash counts as an attempt');

select * from finish();
rollback;
