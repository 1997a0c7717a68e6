-- Outgoing events are PUBLISH jobs, so leases, back-off and FAILED are the ones that every job has.
begin;

drop function core.add_to_outbox, core.publish_at_commit;

create or replace function core.publish(p_events core.event[]) returns void
language plpgsql as $$
begin
  if cardinality(p_events) > 0 then
    insert into core.outbox (stream, topic, key, value, headers)
    select e.stream, e.topic, e.key, e.value, coalesce(e.headers, '{}') from unnest(p_events) e;
    perform core.enqueue('PUBLISH', array(select e.stream from unnest(p_events) e), 'NEW_EVENT');
  end if;
end $$;
comment on function core.publish is 'Sends events if, and only if, this transaction commits. Call it last, and once.';

create or replace function core.claim_events(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean,
               event_id bigint, topic text, event_key bytea, value bytea, headers jsonb)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_claims constant core.claim[] := array(select core.claim_jobs('PUBLISH', p_worker, p_limit));
begin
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

drop function core.streams_in_turn;

commit;
