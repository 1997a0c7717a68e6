-- Outgoing events are PUBLISH jobs, so leases, back-off and FAILED are the ones that every job has.
begin;

create or replace function core.add_to_outbox(p_events core.event[]) returns void
language plpgsql as $$
begin
  insert into core.outbox (stream, topic, key, value, headers)
  select e.stream, e.topic, e.key, e.value, coalesce(e.headers, '{}') from unnest(p_events) e;
end $$;

create or replace function core.publish(p_events core.event[]) returns void
language plpgsql as $$
declare
  v_sound   text[];
  v_refused text[];
begin
  if cardinality(p_events) > 0 then
    perform core.add_to_outbox(p_events);

    -- An operator's open transaction may hold the job of a stream that Kafka has refused.
    select array_agg(s.stream) filter (where s.is_refused is not true), array_agg(s.stream) filter (where s.is_refused)
    into v_sound, v_refused
    from (
      select e.stream, (select j.last_error is not null from core.job j where j.kind = 'PUBLISH' and j.key = e.stream)
      from unnest(p_events) e) s (stream, is_refused);
    perform core.enqueue('PUBLISH', v_sound, 'NEW_EVENT');
    perform core.enqueue_at_commit('PUBLISH', v_refused, 'NEW_EVENT');
  end if;
end $$;
comment on function core.publish is 'Sends events if, and only if, this transaction commits. Call it last, and once.';

create or replace function core.publish_at_commit(p_events core.event[]) returns void
language plpgsql as $$
begin
  perform core.add_to_outbox(p_events);
  perform core.enqueue_at_commit('PUBLISH', array(select distinct e.stream from unnest(p_events) e), 'NEW_EVENT');
end $$;
comment on function core.publish_at_commit is
  'Like publish, but it locks no job before the commit, so a trigger may call it at any point.';

create or replace function core.streams_in_turn(p_limit integer) returns text[]
language plpgsql as $$
declare
  -- One step through the index for each topic, however many events it has.
  v_topics constant text[] := array(
    with recursive found (topic) as (
      select min(o.topic) from core.outbox o
      union all
      select (select min(o.topic) from core.outbox o where o.topic > f.topic) from found f where f.topic is not null)
    select f.topic from found f where f.topic is not null);
begin
  return array(
    select e.stream
    from unnest(v_topics) t (topic), lateral (
      select o.stream, row_number() over () as turn
      from (select o.stream from core.outbox o where o.topic = t.topic order by o.event_id limit 1000) o
      where (select j.status = 'PENDING' and j.attempts = 0 from core.job j
             where j.kind = 'PUBLISH' and j.key = o.stream)
      limit p_limit) e
    where cardinality(v_topics) > 1
    order by e.turn, random()
    limit p_limit);
end $$;
comment on function core.streams_in_turn is
  'The oldest untried streams of each topic in turn; none while only one topic has events.';

create or replace function core.claim_events(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean,
               event_id bigint, topic text, event_key bytea, value bytea, headers jsonb)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  -- Half of a claim goes to the topics in turn, so that a flood on one delays no other. The rest goes by age,
  -- which retries need. An odd place goes to either.
  v_in_turn constant text[] := core.streams_in_turn(floor(p_limit / 2.0 + random())::integer);
  v_claims  core.claim[] := array[]::core.claim[];
begin
  if v_in_turn <> '{}' then
    v_claims := array(select core.claim_jobs('PUBLISH', p_worker, cardinality(v_in_turn), v_in_turn));
  end if;
  v_claims := v_claims || array(select core.claim_jobs('PUBLISH', p_worker, p_limit - cardinality(v_claims)));

  -- A postponed signal may come after its event has left.
  perform core.drop_events(array_agg(c.key), '{}')
  from unnest(v_claims) c
  where (select o.event_id from core.outbox o where o.stream = c.key limit 1) is null
  having count(*) > 0;

  return query
  select c.key, c.lease, c.lease_seconds, c.alone, e.event_id, e.topic, e.key, e.value, e.headers
  from unnest(v_claims) c
  cross join lateral (select * from core.outbox o where o.stream = c.key order by o.event_id limit 1) e;
end $$;
comment on function core.claim_events is 'Leases the oldest unsent event of each of a number of streams.';

create or replace function core.drop_events(p_streams text[], p_event_ids bigint[]) returns void
language plpgsql as $$
begin
  delete from core.outbox o where o.event_id = any (p_event_ids) and o.stream = any (p_streams);

  update core.job j set run_again = exists (select from core.outbox o where o.stream = j.key)
  where j.kind = 'PUBLISH' and j.key = any (p_streams);
  perform core.complete_jobs('PUBLISH', p_streams);

  delete from core.job j where j.kind = 'PUBLISH' and j.key = any (p_streams) and j.status = 'DONE';
end $$;
comment on function core.drop_events is
  'Takes events off streams whose jobs are locked. A stream with more to send goes on.';

create or replace function core.confirm_events(p_keys text[], p_leases uuid[], p_event_ids bigint[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.drop_events(core.held_jobs('PUBLISH', p_keys, p_leases), p_event_ids);
end $$;
comment on function core.confirm_events is 'Settles events whose delivery Kafka has confirmed.';

revoke all on all routines in schema core from public;
grant execute on function core.claim_events, core.confirm_events to tgu_bridge;

commit;
