begin;
select plan(3);

select test.calmly_at('0h');
select core.publish(array[('a', 't', null, 'x', null), ('b', 't', null, 'y', null)]::core.event[]);
select test.calmly_at('5 min');
select is(test.kinds(), '{}', 'a short wait is no matter');
select test.calmly_at('6 min');
select is(test.kinds(), '{UNSENT_EVENTS}', 'a long one is one row');
select core.confirm_events(array_agg(key), array_agg(lease), array_agg(event_id)) from core.claim_events('test', 10);
select is(test.kinds(), '{}', 'until Kafka takes them');

select * from finish();
rollback;
