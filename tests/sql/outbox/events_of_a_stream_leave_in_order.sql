begin;
select plan(5);

select core.publish(array[
  ('a', 't', 'k', 'first', null), ('a', 't', 'k', 'second', null), ('b', 't', 'k', 'other', null)]::core.event[]);
create temp table sent as select * from core.claim_events('pod', 9);

select set_eq('select value from sent', '{first,other}'::bytea[], 'each stream offers its oldest event');
select is_empty($$select from core.claim_events('pod', 9)$$, 'and no other until that is confirmed');

select core.confirm_events(array_agg(key), array_agg(lease), array_agg(event_id)) from sent;
select value, lease, event_id from core.claim_events('pod', 9) \gset
select is(:'value'::bytea, 'second', 'then the next one goes');

select core.confirm_events('{a}', array[:'lease'::uuid], array[:event_id]);
select is_empty('select from core.outbox union all select from core.job', 'nothing is left of a sent stream');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
