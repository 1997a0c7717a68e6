begin;
select plan(4);

select core.store_dead_letters('pcp.x.v1', '{3}', '{42}', array['k'::bytea], array['\x00ff'::bytea], '{MISMATCH}', '{why}')
from generate_series(1, 2);

select results_eq('select key, value, cause from core.dead_letter', $$values ('k'::bytea, '\x00ff'::bytea, 'why')$$,
  'a message delivered twice is one dead letter, byte for byte');
select results_eq('select topic, event_key, value from core.claim_events(''pod'', 9)',
  $$values ('pcp.x-dlq.v1', 'k'::bytea, '\x00ff'::bytea)$$, 'it goes once to its topic''s DLQ');
select ok(headers @> '{"pcp-exception-class": "MISMATCH", "pcp-exception-message": "why",
  "pcp-original-topic": "pcp.x.v1", "pcp-original-partition": "3", "pcp-original-offset": "42"}',
  'with headers that say where from, and why') from core.outbox;

select core.store_dead_letters('pcp.x.v1', '{3}', '{42}', '{null}', '{null}', '{EMPTY}', '{why}');
select is(count(*), 2::bigint, 'another message at that offset, here a tombstone, is kept too') from core.dead_letter;

select * from finish();
rollback;
