begin;
select plan(1);

select core.enqueue('REFRESH', '{busy}', 'FIRST');
select test.lease('REFRESH');
select core.enqueue('REFRESH', '{busy,quiet}', 'SECOND');
select core.complete_jobs('REFRESH', '{busy}');

select is(array(select key from core.claim_jobs('REFRESH', 'pod', 1)), '{quiet}', 'the key that waited runs first');

select * from finish();
rollback;
