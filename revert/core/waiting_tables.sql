begin;

-- Their offsets are committed, so Kafka will not deliver them again.
insert into core.dead_letter (topic, kafka_partition, kafka_offset, key, value, error_class, cause)
select m.topic, m.kafka_partition, m.kafka_offset, m.key, m.value, 'WAITING',
  'it was waiting for a lock when the schema was reverted: replay it'
from core.waiting_message m
order by m.message_id
on conflict do nothing;

select core.enqueue(s.kind, s.keys, s.reason) from core.postponed_signal s where s.haste <> 'RETRY';

drop table core.waiting_message;
drop table core.postponed_signal;
drop type core.haste;

commit;
