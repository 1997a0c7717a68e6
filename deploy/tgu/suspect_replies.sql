-- Replies that are valid and seem cut off. The last good data stays until a whole reply comes, or an operator confirms.
begin;

create or replace function tgu.fleet_shortfall(p_active integer, p_listed integer, p_absent integer) returns text
language sql immutable
return case
  when p_listed = 0 and p_active > 0
    then format('NSI answered with an empty list, while %s spacecraft are active', p_active)
  when p_absent > 2 and p_absent * 5 > p_active
    then format('NSI''s list lacks %s of the %s active spacecraft', p_absent, p_active)
end;
comment on function tgu.fleet_shortfall is 'Why NSI''s list seems cut off; null if it does not.';

create or replace function tgu.pass_shortfall(
  p_held_starts timestamptz[], p_held_ends timestamptz[], p_starts timestamptz[], p_ends timestamptz[])
returns setof text
language sql stable rows 1
begin atomic
  select case
    when given.ahead * 2 < held.ahead
      then format('ballistics answered with %s passes ahead, while we hold %s',
        coalesce(nullif(given.ahead, 0)::text, 'no'), held.ahead)
    -- The later half of a reply is not under half of it, and lacks the passes that matter most.
    when held.skipped > 2 and held.skipped * 3 > held.ahead
      then format('ballistics answered with no pass before %s, while we hold %s',
        core.iso(date_trunc('second', given.first_start)), held.skipped)
  end
  -- Passes are in order of start, so width_bucket(t, starts) counts those that start by t. Only these can be over.
  from (
    select cardinality(p_starts) - count(*) filter (where p_ends[i] <= core.now()) as ahead,
      min(p_starts[i]) filter (where p_ends[i] > core.now()) as first_start
    from generate_series(1, width_bucket(core.now(), p_starts) + 1) i) given,
  lateral (
    -- Passes past a lookahead that has been shortened were not asked for.
    select width_bucket((select core.now() + s.external_points_lookahead from tgu.settings s), p_held_starts)
        - count(*) filter (where pass_end <= core.now()) as ahead,
      count(*) filter (where pass_end > core.now() and pass_end < given.first_start) as skipped
    from unnest(p_held_ends[:width_bucket(greatest(core.now(), given.first_start), p_held_starts)]) pass_end) held;
end;
comment on function tgu.pass_shortfall is 'Why these passes seem cut off, beside those held; null if they do not.';

create or replace function tgu.doubt_reply(
  p_spacecraft_id text, p_shortfall text, p_absent_ids text[] default null,
  p_pass_starts timestamptz[] default null, p_pass_ends timestamptz[] default null)
returns boolean
language plpgsql as $$
declare
  v_last     tgu.suspect_reply;
  v_no_worse boolean;
begin
  if p_spacecraft_id is null then
    select * into v_last from tgu.suspect_reply r where r.spacecraft_id is null for update;
  else
    select * into v_last from tgu.suspect_reply r where r.spacecraft_id = p_spacecraft_id for update;
  end if;
  if not found and p_shortfall is null then
    return false;
  end if;

  v_no_worse := v_last.reply_id is not null and case
    when p_spacecraft_id is null then p_absent_ids <@ v_last.absent_ids
    else (select * from tgu.pass_shortfall(v_last.pass_starts, v_last.pass_ends, p_pass_starts, p_pass_ends)) is null
  end;
  if p_shortfall is null or v_no_worse and v_last.confirmed_at is not null then
    delete from tgu.suspect_reply r where r.reply_id = v_last.reply_id;
    return false;
  end if;

  insert into tgu.suspect_reply as r (spacecraft_id, detail, absent_ids, pass_starts, pass_ends)
  values (p_spacecraft_id, p_shortfall, p_absent_ids, p_pass_starts, p_pass_ends)
  on conflict (spacecraft_id) do update
  set reply_id = case when v_no_worse then r.reply_id else excluded.reply_id end, confirmed_at = null,
      detail = excluded.detail, absent_ids = excluded.absent_ids,
      pass_starts = excluded.pass_starts, pass_ends = excluded.pass_ends;
  return true;
end $$;
comment on function tgu.doubt_reply is
  'Takes every reply, with its shortfall if any. True if it must not be believed, and is now shown as suspect.';

create or replace function tgu.mark_confirmed() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_sources text[];
begin
  delete from tgu.pending_confirmation c where c.confirmation_id = new.confirmation_id;
  with confirmed as (
    update tgu.suspect_reply r set confirmed_at = core.now()
    where r.reply_id in (
      select s.reply_id from tgu.suspect_reply s
      where s.reply_id = any (new.reply_ids)
      order by s.spacecraft_id collate "C"
      for update)
    returning r.spacecraft_id)
  select coalesce(array_agg(c.spacecraft_id), '{}') into v_sources from confirmed c;

  if array_position(v_sources, null) is not null then
    perform core.run_now('SYNC', '{fleet}', 'CONFIRMED');
  end if;
  perform core.run_now('REFRESH', array_remove(v_sources, null), 'CONFIRMED');
  return null;
end $$;
comment on function tgu.mark_confirmed is 'Marks the confirmed replies that are still there, and asks for each again.';

-- At commit, so that an uncommitted confirmation keeps no later reply from being stored.
drop trigger if exists mark_at_commit on tgu.pending_confirmation;
create constraint trigger mark_at_commit after insert on tgu.pending_confirmation deferrable initially deferred
for each row execute function tgu.mark_confirmed();

create or replace function tgu.confirm_reply(reply_id bigint, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_reply tgu.suspect_reply;
begin
  select * into v_reply from tgu.suspect_reply r where r.reply_id = reply_id;
  if not found or v_reply.confirmed_at is not null then
    perform core.refuse(case when v_reply.confirmed_at is null then 'TG404' else 'TG409' end,
      format('there is no unconfirmed suspect reply %s', quote_nullable(reply_id)),
      'It is confirmed already, or another reply has come since. See ops.attention.', 'reply_id');
  end if;
  perform core.record_override('confirm_reply', coalesce(v_reply.spacecraft_id, 'fleet'), note);
  insert into tgu.pending_confirmation (reply_ids) values (array[reply_id]);
end $$;
comment on function tgu.confirm_reply is
  'Says that a suspect reply is true. Its service is asked again now, and believed unless it then gives still less.';

create or replace function tgu.confirm_passes(up_to_id bigint, note text) returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_reply_ids constant bigint[] := array(
    select r.reply_id from tgu.suspect_reply r
    where r.reply_id <= up_to_id and r.spacecraft_id is not null and r.confirmed_at is null);
  v_confirmed constant integer := cardinality(v_reply_ids);
begin
  if v_confirmed = 0 then
    perform core.refuse('TG409', format('no reply of ballistics up to %s is suspect', quote_nullable(up_to_id)),
      'See ops.attention.', 'up_to_id');
  end if;
  perform core.record_override('confirm_passes', format('%s replies up to %s', v_confirmed, up_to_id), note);
  insert into tgu.pending_confirmation (reply_ids) values (v_reply_ids);
  return v_confirmed;
end $$;
comment on function tgu.confirm_passes is
  'Confirms every suspect reply of ballistics up to a reply_id, and returns how many.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.confirm_reply, tgu.confirm_passes to tgu_operator;

commit;
