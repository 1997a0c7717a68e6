begin;
select plan(7);

select test.calmly_at('0h');
update core.settings set max_outbox_attempts = 1;
select core.publish(array[('s', 't', null, 'first', null), ('s', 't', null, 'second', null)]::core.event[]);
select min(event_id) as first, max(event_id) as second from core.outbox \gset
select throws_ok(format('select ops.discard_event(%s, ''no'')', :first), 'TG409', null,
  'an untried event is not discarded');

select test.fail_all('PUBLISH', 'too large');
select is(test.kinds(), '{FAILED_EVENT}', 'an event that Kafka refuses shows');
select test.paste('FAILED_EVENT');
select is(test.kinds(), '{}', 'the remedy clears it');

select test.fail_all('PUBLISH', 'too large');
select throws_ok(format('select ops.discard_event(%s, ''no'')', :second), 'TG409', null,
  'the one behind it is not discarded');
select ops.discard_event(:first, 'it can never fit');
select is(test.kinds(), '{}', 'discarding clears it too');
select is((select event_id from core.claim_events('test', 1)), :second::bigint, 'and the stream goes on');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
