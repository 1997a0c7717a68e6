begin;
select plan(2);

select core.store_dead_letters('pcp.x.v1', '{0}', '{0}', '{k}', array[repeat('x', 1000000)::bytea], '{TOO_LARGE}', '{why}');

select is(length(value), 1000000, 'the database has all of it') from core.dead_letter;
select ok(value is null and headers ? 'pcp-value-omitted', 'the DLQ is told so') from core.outbox;

select * from finish();
rollback;
