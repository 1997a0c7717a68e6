-- Spacecraft that a Kafka signal has named and NSI has not listed. They get passes, but no plans.
begin;

create or replace view tgu.unlisted_spacecraft as
select s.spacecraft_id, s.signalled_norad_id as norad_id, s.updated_at as signalled_at
from tgu.spacecraft_planning_state s
where s.signalled_norad_id is not null
  and not exists (select from tgu.spacecraft_snapshot c where c.spacecraft_id = s.spacecraft_id);
comment on view tgu.unlisted_spacecraft is
  'Spacecraft that only Kafka signals have named. Each is forgotten a day after its last signal.';

create or replace function tgu.remember_unlisted(p_ids text[], p_norad_ids bigint[]) returns text[]
language plpgsql as $$
declare
  v_most constant integer := 1000;
  v_kept constant text[] := array(select u.spacecraft_id from tgu.unlisted_spacecraft u);
  v_new  constant text[] := array(
    select unnest(p_ids) except select unnest(v_kept) order by 1 limit greatest(v_most - cardinality(v_kept), 0));
  v_ids  text[];
begin
  with remembered as (
    insert into tgu.spacecraft_planning_state (spacecraft_id, signalled_norad_id)
    select distinct on (m.spacecraft_id) m.spacecraft_id, m.norad_id
    from unnest(p_ids, p_norad_ids) with ordinality m (spacecraft_id, norad_id, place)
    where m.spacecraft_id in (select unnest(v_kept || v_new))
    order by m.spacecraft_id, m.place desc
    on conflict (spacecraft_id) do update set signalled_norad_id = excluded.signalled_norad_id, updated_at = core.now()
    returning spacecraft_id)
  select array_agg(r.spacecraft_id) into v_ids from remembered r;
  return v_ids;
end $$;
comment on function tgu.remember_unlisted is
  'Keeps the NORAD ids of up to 1,000 unlisted spacecraft, and returns those of these that it keeps.';

create or replace function tgu.refreshes_ahead_of_unlisted(p_limit integer) returns text[]
language plpgsql as $$
declare
  v_unlisted constant text[] := array(select u.spacecraft_id from tgu.unlisted_spacecraft u);
begin
  if not exists (select from core.job j where j.kind = 'REFRESH' and j.key = any (v_unlisted) and j.msg_id is not null)
  then
    return array[]::text[];
  end if;
  return array(
    select j.key from core.job j
    where j.kind = 'REFRESH' and j.status = 'PENDING' and j.attempts = 0 and j.key not in (select unnest(v_unlisted))
    order by j.msg_id
    limit p_limit);
end $$;
comment on function tgu.refreshes_ahead_of_unlisted is
  'While an unlisted spacecraft has a refresh in the queue: the oldest untried refreshes of listed ones.';

create or replace function tgu.forget_unlisted(p_limit integer) returns integer
language plpgsql as $$
declare
  v_locked constant text[] := tgu.lock_free_spacecraft(array(
    select u.spacecraft_id from tgu.unlisted_spacecraft u where u.signalled_at < core.now() - interval '1 day'),
    p_limit);
  -- Asked again under the lock: NSI or a signal may just have named one.
  v_silent constant text[] := array(
    select u.spacecraft_id from tgu.unlisted_spacecraft u
    where u.spacecraft_id = any (v_locked) and u.signalled_at < core.now() - interval '1 day');
  v_messages bigint[];
begin
  with job as (delete from core.job j where j.kind = 'REFRESH' and j.key = any (v_silent) returning j.msg_id)
  select array_agg(j.msg_id) into v_messages from job j;
  perform pgmq.delete(core.queue_of('REFRESH'), v_messages);

  delete from tgu.spacecraft_planning_state s where s.spacecraft_id = any (v_silent);
  return cardinality(v_silent);
end $$;
comment on function tgu.forget_unlisted is 'Deletes unlisted spacecraft that no signal has named for a day.';

revoke all on all routines in schema tgu from public;
grant select on tgu.unlisted_spacecraft to tgu_reader;

commit;
