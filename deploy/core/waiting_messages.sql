-- Kafka messages that cannot be applied yet. They wait here, so that their partition's offset moves on.
begin;

create or replace function core.waiting_keys(p_role text, p_order_keys text[]) returns text[]
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
begin
  return array(
    select distinct m.order_key from core.waiting_message m where m.role = p_role and m.order_key = any (p_order_keys));
end $$;
comment on function core.waiting_keys is 'Those of these keys for which a new message must wait behind an older one.';

create or replace function core.store_waiting_messages(
  p_role text, p_topic text, p_partitions integer[], p_offsets bigint[], p_keys bytea[], p_values bytea[],
  p_order_keys text[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.commit_durably();

  insert into core.waiting_message (role, order_key, topic, kafka_partition, kafka_offset, key, value)
  select p_role, m.order_key, p_topic, m.kafka_partition, m.kafka_offset, m.key, m.value
  from unnest(p_partitions, p_offsets, p_keys, p_values, p_order_keys) with ordinality
    m (kafka_partition, kafka_offset, key, value, order_key, place)
  order by m.place
  on conflict do nothing;
end $$;
comment on function core.store_waiting_messages is 'Keeps messages for another try, in order, and each only once.';

create or replace function core.claim_waiting_messages(p_role text, p_limit integer)
returns table (message_id bigint, topic text, kafka_partition integer, kafka_offset bigint, key bytea, value bytea)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  -- Most of those tried before are still locked, and each of them costs the untried ones a wait.
  v_most_retries constant integer := 20;
  v_now          constant timestamptz := clock_timestamp();
begin
  return query
  with oldest as (
    select distinct on (m.order_key) m.message_id, m.retry_at from core.waiting_message m
    where m.role = p_role
    order by m.order_key, m.message_id
  ), due as (
    select m.message_id from core.waiting_message m
    where (m.retry_at is null or m.retry_at <= v_now) and m.message_id = any (array(
      (select o.message_id from oldest o where o.retry_at is null order by o.message_id limit p_limit)
      union all
      (select o.message_id from oldest o where o.retry_at <= v_now order by o.retry_at limit v_most_retries)))
    for no key update skip locked
  ), leased as (
    update core.waiting_message m set retry_at = v_now + interval '30 seconds'
    where m.message_id = any (array(select d.message_id from due d))
    returning m.message_id, m.order_key)
  select m.message_id, m.topic, m.kafka_partition, m.kafka_offset, m.key, m.value
  from core.waiting_message m
  where m.message_id = any (array(
    select l.message_id from leased l
    union
    (select behind.message_id from leased l
     join core.waiting_message behind
       on behind.role = p_role and behind.order_key = l.order_key and behind.message_id > l.message_id
     order by behind.message_id
     limit p_limit)))
  order by m.message_id;
end $$;
comment on function core.claim_waiting_messages is
  'Leases the oldest message of each key that is due, and returns these with the messages behind them.';

create or replace function core.settle_waiting_messages(p_finished bigint[], p_still_waiting bigint[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_now constant timestamptz := clock_timestamp();
begin
  perform from core.waiting_message m where m.message_id = any (p_finished || p_still_waiting)
  order by m.message_id
  for update;

  -- A plan may be waiting for one of these to go.
  if exists (select from core.waiting_message m where m.message_id = any (p_finished) and m.role = 'decisions') then
    perform core.wake('ISSUE');
  end if;
  delete from core.waiting_message m where m.message_id = any (p_finished);
  -- The pause grows with the wait, because an open transaction keeps vacuum from removing these rows' old versions.
  update core.waiting_message m set retry_at = v_now + least((v_now - m.waiting_since) / 10, '10 seconds')
  where m.message_id = any (p_still_waiting) and m.retry_at is not null;
end $$;
comment on function core.settle_waiting_messages is
  'Forgets the messages that were applied or became dead letters, and ends the lease on the others.';

revoke all on all routines in schema core from public;
grant execute on function core.waiting_keys, core.store_waiting_messages, core.claim_waiting_messages,
  core.settle_waiting_messages to tgu_bridge;

commit;
