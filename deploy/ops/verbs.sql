-- What an operator may do to jobs, events, dead letters and flags.
begin;

create or replace function ops.revive_jobs(p_kind core.job_kind, p_keys text[]) returns integer
language plpgsql as $$
declare
  v_failed constant text[] := array(
    select j.key from core.job j
    where j.kind = p_kind and j.last_error is not null and (p_keys is null or j.key = any (p_keys))
    order by j.key);
begin
  perform core.enqueue_at_commit(p_kind, v_failed, 'RETRIED', 'RETRY');
  return cardinality(v_failed);
end $$;
comment on function ops.revive_jobs is
  'Gives those of these jobs (null: all) whose last run failed a fresh start, at commit.';

create or replace function ops.retry_job(kind core.job_kind, key text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
begin
  if not exists (select from core.job j where j.kind = kind and j.key = key) then
    perform core.refuse('TG404', format('there is no %s job %L', kind, key), 'See core.job.', 'key');
  elsif ops.revive_jobs(kind, array[key]) = 0 then
    perform core.refuse('TG409', format('the %s job %L has not failed', kind, key),
      'tgu.request_sync, request_refresh and request_rebuild run a sound job again.');
  end if;
  perform core.record_action('retry_job', format('%s %s', kind, key));
end $$;
comment on function ops.retry_job is 'Runs a job that is FAILED or backing off again now, with all its attempts.';

create or replace function ops.retry_jobs(kind core.job_kind) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_retried constant integer := ops.revive_jobs(kind, null);
begin
  if v_retried = 0 then
    perform core.refuse('TG409', format('no %s job has failed', kind), 'Nothing is left to do.');
  end if;
  perform core.record_action('retry_jobs', kind::text, format('%s jobs', v_retried));
  return v_retried;
end $$;
comment on function ops.retry_jobs is
  'Retries every failed job of a kind (PUBLISH: every event), and returns how many.';

create or replace function ops.refresh_fleet() returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_active constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active);
begin
  perform core.record_action('refresh_fleet', 'fleet');
  perform core.run_now('REFRESH', v_active, 'REQUESTED');
  return cardinality(v_active);
end $$;
comment on function ops.refresh_fleet is
  'Reads every active spacecraft''s passes now, without NSI, and returns how many.';

create or replace function ops.lock_refused_event(p_event_id bigint) returns core.outbox
language plpgsql as $$
declare
  v_event core.outbox;
  v_job   core.job;
begin
  select j.* into v_job from core.job j
  where j.kind = 'PUBLISH' and j.key = (select o.stream from core.outbox o where o.event_id = p_event_id)
  for no key update;

  select * into v_event from core.outbox o where o.event_id = p_event_id;
  if not found then
    perform core.refuse('TG404', format('there is no unsent event %s', p_event_id), 'See core.outbox.', 'event_id');
  elsif v_job.last_error is null
    or exists (select from core.outbox o where o.stream = v_event.stream and o.event_id < p_event_id)
  then
    perform core.refuse('TG409', format('Kafka has not refused event %s', p_event_id), 'It is waiting for its turn.');
  elsif v_job.status = 'RUNNING' then
    perform core.refuse('TG409', format('%s is sending event %s right now', v_job.locked_by, p_event_id),
      'Try again shortly.');
  end if;
  return v_event;
end $$;

create or replace function ops.retry_event(event_id bigint) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_event constant core.outbox := ops.lock_refused_event(event_id);
begin
  perform core.record_action('retry_event', event_id::text);
  perform ops.revive_jobs('PUBLISH', array[v_event.stream]);
end $$;
comment on function ops.retry_event is 'Sends an event that Kafka refused again now, with all its attempts.';

create or replace function ops.discard_event(event_id bigint, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_event constant core.outbox := ops.lock_refused_event(event_id);
begin
  perform core.record_override('discard_event',
    format('%s (%s, to %s)', event_id, v_event.stream, v_event.topic), note);
  perform core.drop_events(array[v_event.stream], array[event_id]);
end $$;
comment on function ops.discard_event is 'Deletes an event that Kafka will never take, so that those behind it go on.';

create or replace function ops.dismiss_dead_letter(dead_letter_id bigint, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.resolve_dead_letter(dead_letter_id, 'DISMISSED');
  perform core.record_override('dismiss_dead_letter', dead_letter_id::text, note);
end $$;
comment on function ops.dismiss_dead_letter is
  'Gives up on a dead letter. It stays in core.dead_letter until retention ends.';

create or replace function ops.dismiss_dead_letters(topic text, up_to_id bigint, note text) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_dismissed integer;
begin
  perform core.record_override('dismiss_dead_letters', format('%s up to %s', topic, up_to_id), note);
  update core.dead_letter d set resolved_at = core.now(), resolution = 'DISMISSED'
  where d.resolved_at is null and d.topic = topic and d.dead_letter_id <= up_to_id;
  get diagnostics v_dismissed = row_count;

  if v_dismissed = 0 then
    perform core.refuse('TG404', format('%L has no open dead letter up to %s', topic, up_to_id),
      'See core.dead_letter.', 'topic');
  end if;
  return v_dismissed;
end $$;
comment on function ops.dismiss_dead_letters is
  'Gives up on a topic''s dead letters, and returns how many. The id spares those that came after you looked.';

create or replace function ops.dismiss_flag(flag_id bigint, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_flag core.flag;
begin
  select * into v_flag from core.flag f where f.flag_id = flag_id for no key update;
  if not found then
    perform core.refuse('TG404', format('there is no flag %s', flag_id), 'See core.flag.', 'flag_id');
  elsif v_flag.dismissed_at is not null then
    perform core.refuse('TG409', format('flag %s is already dismissed', flag_id), 'Nothing is left to do.');
  end if;
  perform core.record_override('dismiss_flag ' || v_flag.kind, v_flag.subject, note);
  update core.flag f set dismissed_at = core.now() where f.flag_id = flag_id;
end $$;
comment on function ops.dismiss_flag is 'Takes a flag out of ops.attention, and changes nothing else.';

create or replace function ops.enable_issuing(note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.record_override('enable_issuing', 'fleet', note);
  update tgu.settings s set issuing_enabled = true where not s.issuing_enabled;
  if not found then
    perform core.refuse('TG409', 'issuing is already on', 'See tgu.settings.');
  end if;
end $$;
comment on function ops.enable_issuing is
  'Turns issuing_enabled on. It asks for a note, because beside another service that issues it doubles every plan.';

revoke all on all routines in schema ops from public;
grant execute on function ops.retry_job, ops.retry_jobs, ops.refresh_fleet, ops.retry_event, ops.discard_event,
  ops.dismiss_dead_letter, ops.dismiss_dead_letters, ops.dismiss_flag, ops.enable_issuing to tgu_operator;

commit;
