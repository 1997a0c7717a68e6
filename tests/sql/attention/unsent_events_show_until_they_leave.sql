begin;
select plan(4);

select test.calmly_at('0h');
select core.publish(array[('a', 't', null, 'x', null), ('b', 't', null, 'y', null)]::core.event[]);
select test.calmly_at('5 min');
select is(test.kinds(), '{}', 'a short wait is no matter');
select test.calmly_at('6 min');
select is(test.kinds(), '{UNSENT_EVENTS}', 'a long one is one row');
select core.confirm_events(array_agg(key), array_agg(lease), array_agg(event_id)) from core.claim_events('test', 10);
select is(test.kinds(), '{}', 'until Kafka takes them');

select test.add_dead_letters('t', 1001), test.calmly_at('12 min');
select is((select detail from ops.attention where kind = 'UNSENT_EVENTS'),
  'Events that have waited for Kafka over 5 minutes: 1000 or more.', 'a flood is not counted to its end');

select * from finish();
rollback;
