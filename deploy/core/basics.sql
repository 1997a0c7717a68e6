-- The clock, and the helpers that every other script uses.
begin;

create or replace function core.now() returns timestamptz
language sql stable parallel safe
return statement_timestamp();
comment on function core.now is 'The one clock. Every rule reads the time here.';

create or replace function core.is_ahead_of_clock(p_time timestamptz) returns boolean
language sql stable parallel safe
return p_time > core.now() + interval '1 minute';
comment on function core.is_ahead_of_clock is
  'Whether the clock has stepped back since it gave this time. The minute allows for statements that overlap.';

create or replace function core.is_recent(p_time timestamptz, p_within interval) returns boolean
language sql stable parallel safe
return p_time > core.now() - p_within and not core.is_ahead_of_clock(p_time);
comment on function core.is_recent is
  'Whether a time is less than so long ago. One from before the clock stepped back is not.';

create or replace function core.new_id() returns uuid
language sql
return encode(set_bit(set_bit(
  overlay(uuid_send(gen_random_uuid())
    placing substring(int8send((date_part('epoch', clock_timestamp()) * 1000)::bigint) from 3) from 1),
  52, 1), 53, 1), 'hex')::uuid;
comment on function core.new_id is
  'A UUID of version 7. It begins with the time, so new rows share index pages however long the history is.';

create or replace function core.iso(p_time timestamptz) returns text
language sql stable parallel safe
return rtrim(rtrim(to_char(p_time at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US'), '0'), '.') || 'Z';
comment on function core.iso is 'A time as it is written on the wire: ISO 8601 in UTC, with Z.';

-- current_user would name the owner inside the functions that run as their owner.
create or replace function core.actor() returns text
language sql stable parallel safe
return session_user || coalesce(' via ' || nullif(current_setting('application_name'), ''), '');
comment on function core.actor is 'Who is calling: the login, and the pod or program that it uses.';

create or replace function core.wake(p_work text) returns void
language sql
return pg_notify('tgu_work', p_work);
comment on function core.wake is 'Tells the pods, at commit, that a kind of job or ISSUE has become pending.';

create or replace function core.commit_durably() returns void
language plpgsql as $$
begin
  if current_setting('synchronous_commit') = 'off' then
    set local synchronous_commit = on;
  end if;
  -- A repeated call may find its work done by a commit that no standby has yet. Only a transaction that wrote WAL
  -- waits for the standby, and this empty message writes some without touching a row.
  perform pg_logical_emit_message(true, 'tgu', '');
end $$;
comment on function core.commit_durably is
  'For calls whose answer is acted on outside: what this transaction wrote or found survives a crash and a failover.';

create or replace function core.refuse(
  p_sqlstate text, p_message text, p_hint text default null, p_field text default null)
returns void
language plpgsql as $$
begin
  raise exception using
    errcode = p_sqlstate, message = p_message, hint = coalesce(p_hint, 'See docs/sql-reference.md.'),
    column = coalesce(p_field, '');
end $$;
comment on function core.refuse is
  'Raises TG404 (no such thing), TG409 (not in that state) or TG422 (bad argument, named in the column field).';

revoke all on all routines in schema core from public;
grant execute on function core.now, core.iso to tgu_reader, tgu_bridge;
grant execute on function core.is_ahead_of_clock, core.is_recent to tgu_reader;

-- Fails here, and not in the first claim, on a server that withholds pg_logical_emit_message.
do 'begin perform core.commit_durably(); end';

commit;
