-- What `tgu dead-letters` calls. A replay is one transaction: take the letter, apply its value, settle it.
begin;

create or replace function ops.dead_letters(of_topic text, resolved_too boolean, how_many integer)
returns table (
  dead_letter_id bigint, received_at timestamptz, topic text, error_class text, cause text, resolution text)
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select d.dead_letter_id, d.received_at, d.topic, d.error_class, d.cause, d.resolution
  from core.dead_letter d
  where (resolved_too or d.resolved_at is null) and (of_topic is null or d.topic = of_topic)
  order by d.dead_letter_id desc
  limit how_many;
end;
comment on function ops.dead_letters is
  'Dead letters without their bytes, newest first. A null topic or number means all.';

create or replace function ops.dead_letter(p_id bigint) returns core.dead_letter
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_letter core.dead_letter;
begin
  select * into v_letter from core.dead_letter d where d.dead_letter_id = p_id;
  if not found then
    perform core.refuse('TG404', format('there is no dead letter %s', p_id), 'See tgu dead-letters list.');
  end if;
  return v_letter;
end $$;
comment on function ops.dead_letter is 'One dead letter, whole.';

create or replace function ops.take_for_replay(p_id bigint, p_mended bytea, p_note text) returns core.dead_letter
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_letter constant core.dead_letter := core.resolve_dead_letter(p_id, 'REPLAYED');
begin
  if p_mended is null then
    perform core.record_action('replay_dead_letter', p_id::text, p_note);
  else
    perform core.record_override('replay_dead_letter',
      format('%s, mended to SHA-256 %s', p_id, encode(sha256(p_mended), 'hex')), p_note);
  end if;
  return v_letter;
end $$;
comment on function ops.take_for_replay is
  'Marks a dead letter REPLAYED and returns it. The caller applies it in the same transaction, or rolls back.';

revoke all on all routines in schema ops from public;
grant execute on function ops.dead_letters, ops.dead_letter to tgu_reader;
grant execute on function ops.take_for_replay to tgu_operator;

commit;
