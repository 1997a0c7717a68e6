begin;
select plan(3);

update core.settings set max_outbox_attempts = 1;
select core.publish(array[('a', 't', 'k', 'first', null)]::core.event[]);
select test.fail('PUBLISH', 'a');

select is((test.job('PUBLISH', 'a')).status, 'FAILED', 'after max_outbox_attempts its job is FAILED');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select core.publish(array[('a', 't', 'k', 'second', null)]::core.event[]);
select is(array(select value from core.claim_events('pod', 9)), '{first}',
  'a later event revives it, and waits its turn');

select * from finish();
rollback;
