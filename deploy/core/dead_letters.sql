begin;

drop function if exists core.bury;

create or replace function core.store_dead_letters(
  p_topic text, p_partitions integer[], p_offsets bigint[], p_keys bytea[], p_values bytea[],
  p_classes text[], p_causes text[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  -- Kafka's default limit is 1 MB, headers included.
  v_largest constant integer := 900000;
  v_dlq     constant text := regexp_replace(p_topic, '\.v1$', '') || '-dlq.v1';
  v_events  core.event[];
begin
  perform core.commit_durably();

  with stored as (
    insert into core.dead_letter (topic, kafka_partition, kafka_offset, key, value, error_class, cause)
    select p_topic, m.kafka_partition, m.kafka_offset, m.key, m.value, m.error_class, left(m.cause, 2000)
    from unnest(p_partitions, p_offsets, p_keys, p_values, p_classes, p_causes)
      m (kafka_partition, kafka_offset, key, value, error_class, cause)
    -- The conflict alone would wait for an operator's uncommitted dismissal of the same letter.
    where not exists (
      select from core.dead_letter d
      where (d.topic, d.kafka_partition, d.kafka_offset) = (p_topic, m.kafka_partition, m.kafka_offset)
        and sha256(coalesce(d.value, '')) = sha256(coalesce(m.value, '')))
    order by m.kafka_partition, m.kafka_offset
    on conflict do nothing
    returning *, coalesce(length(key), 0) + coalesce(length(value), 0) <= v_largest as fits)
  select array_agg(row(
    'dead letter ' || b.dead_letter_id, v_dlq, case when b.fits then b.key end, case when b.fits then b.value end,
    jsonb_strip_nulls(jsonb_build_object(
      'pcp-exception-class', b.error_class,
      'pcp-exception-message', b.cause,
      'pcp-original-topic', b.topic,
      'pcp-original-partition', b.kafka_partition::text,
      'pcp-original-offset', b.kafka_offset::text,
      'pcp-dead-letter-id', b.dead_letter_id::text,
      'pcp-value-omitted', case when not b.fits then 'too large: it is whole in the database' end))
  )::core.event) into v_events
  from stored b;

  perform core.publish(v_events);
end $$;
comment on function core.store_dead_letters is 'Keeps messages as dead letters and sends each to its topic''s DLQ, once.';

create or replace function core.resolve_dead_letter(p_id bigint, p_resolution text) returns core.dead_letter
language plpgsql as $$
declare
  v_letter core.dead_letter;
begin
  select * into v_letter from core.dead_letter d where d.dead_letter_id = p_id for no key update;
  if not found then
    perform core.refuse('TG404', format('there is no dead letter %s', p_id), 'See core.dead_letter.');
  elsif v_letter.resolved_at is not null then
    perform core.refuse('TG409', format('dead letter %s is already %s', p_id, v_letter.resolution),
      'Nothing is left to do.');
  end if;

  update core.dead_letter d set resolved_at = core.now(), resolution = p_resolution where d.dead_letter_id = p_id;
  return v_letter;
end $$;

revoke all on all routines in schema core from public;
grant execute on function core.store_dead_letters to tgu_bridge;

commit;
