-- Changes to many spacecraft at once. One that an open transaction has locked must not hold up the others.
begin;

create or replace function tgu.lock_available_spacecraft(p_ids text[]) returns text[]
language plpgsql as $$
declare
  v_until   constant timestamptz := clock_timestamp() + interval '1 second';
  v_missing text[] := array(
    select s.spacecraft_id from tgu.spacecraft_planning_state s where s.spacecraft_id = any (p_ids));
  v_locked  text[] := array[]::text[];
  v_new     text[];
begin
  -- It polls, because to queue for a lock while it holds later ones could deadlock.
  loop
    v_new := tgu.lock_free_spacecraft(v_missing, null);
    v_locked := v_locked || v_new;
    v_missing := array(select unnest(v_missing) except select unnest(v_new));
    exit when v_missing = '{}' or clock_timestamp() > v_until;
    perform pg_sleep(0.02);
  end loop;
  return v_locked;
end $$;
comment on function tgu.lock_available_spacecraft is
  'Locks and returns those of these spacecraft that are free, or become so within a second.';

create or replace function tgu.replan_when_free(p_ids text[], p_reason text) returns void
language plpgsql as $$
declare
  v_free constant text[] := tgu.lock_free_spacecraft(p_ids, null);
begin
  insert into tgu.postponed_replan (spacecraft_id, reason)
  select id, p_reason from (select unnest(p_ids) except select unnest(v_free)) locked (id);
  if found then
    perform core.wake('REBUILD');
  end if;

  perform tgu.review_committed_plans(v_free);
  perform tgu.replan(v_free, p_reason);
end $$;
comment on function tgu.replan_when_free is
  'Reviews and replans spacecraft that the caller need not have locked: the free ones now, the others later.';

create or replace function tgu.resume_replans() returns void
language plpgsql as $$
declare
  v_free   text[];
  v_reason text;
begin
  if not exists (select from tgu.postponed_replan) then
    return;
  end if;

  v_free := tgu.lock_free_spacecraft(array(select distinct r.spacecraft_id from tgu.postponed_replan r), null);
  with resumed as (delete from tgu.postponed_replan r where r.spacecraft_id = any (v_free) returning r.*)
  select array_agg(distinct r.spacecraft_id), (array_agg(r.reason order by r.replan_id))[1] into v_free, v_reason
  from resumed r;

  if v_free is not null then
    perform tgu.review_committed_plans(v_free);
    perform tgu.replan(v_free, v_reason);
    -- Not left to the rebuild, because plans are issued without one that fails.
    perform tgu.clear_overbooking_of(v_free);
    perform core.wake('ISSUE');
  end if;
end $$;
comment on function tgu.resume_replans is 'Carries out the postponed replans of spacecraft that are free again.';

revoke all on all routines in schema tgu from public;

commit;
