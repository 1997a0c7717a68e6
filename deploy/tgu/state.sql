-- The planning state: the lock that comes first, and the revision that fences a calculation.
begin;

create or replace function tgu.lock_spacecraft(p_ids text[]) returns void
language plpgsql as $$
begin
  perform from tgu.spacecraft_planning_state s
  where s.spacecraft_id = any (p_ids)
  order by s.spacecraft_id
  for no key update;
end $$;
comment on function tgu.lock_spacecraft is
  'The first lock of every change. Take it once, for all the spacecraft involved.';

create or replace function tgu.lock_free_spacecraft(p_ids text[], p_limit integer) returns text[]
language plpgsql as $$
begin
  return array(
    select s.spacecraft_id
    from unnest(p_ids) with ordinality wanted (spacecraft_id, rank)
    join tgu.spacecraft_planning_state s using (spacecraft_id)
    order by wanted.rank
    limit p_limit
    for no key update of s skip locked);
end $$;
comment on function tgu.lock_free_spacecraft is
  'Locks and returns the first of these that nobody else holds. It never waits.';

create or replace function tgu.require_spacecraft(p_id text) returns void
language plpgsql as $$
begin
  if not exists (select from tgu.spacecraft_snapshot c where c.spacecraft_id = p_id) then
    perform core.refuse('TG404', format('there is no spacecraft %s', quote_nullable(p_id)),
      'See tgu.fleet.', 'spacecraft_id');
  end if;
end $$;

create or replace function tgu.lock_known_spacecraft(p_id text) returns tgu.spacecraft_planning_state
language plpgsql as $$
declare
  v_state tgu.spacecraft_planning_state;
begin
  perform tgu.require_spacecraft(p_id);
  select * into v_state from tgu.spacecraft_planning_state s where s.spacecraft_id = p_id for no key update;
  return v_state;
end $$;

create or replace function tgu.lock_plan(p_plan_id uuid) returns tgu.planned_plan
language plpgsql as $$
declare
  v_plan tgu.planned_plan;
begin
  perform tgu.lock_spacecraft(array(select p.spacecraft_id from tgu.planned_plan p where p.plan_id = p_plan_id));
  select * into v_plan from tgu.planned_plan p where p.plan_id = p_plan_id;
  if not found then
    perform core.refuse('TG404', format('there is no plan %s', quote_nullable(p_plan_id)),
      'See tgu.schedule.', 'plan_id');
  end if;
  return v_plan;
end $$;
comment on function tgu.lock_plan is 'Locks a plan''s spacecraft, and returns the plan as it is under that lock.';

create or replace function tgu.lock_attempts(p_attempt_ids uuid[]) returns void
language plpgsql as $$
begin
  perform tgu.lock_spacecraft(array(
    select a.spacecraft_id from tgu.plan_issue_attempt a where a.attempt_id = any (p_attempt_ids)));
end $$;

create or replace function tgu.replan(p_ids text[], p_reason text) returns void
language plpgsql as $$
begin
  update tgu.spacecraft_planning_state s set revision = s.revision + 1, updated_at = core.now()
  where s.spacecraft_id = any (p_ids);

  perform core.enqueue('REBUILD', array(
    select c.spacecraft_id from tgu.spacecraft_snapshot c where c.spacecraft_id = any (p_ids) and c.active), p_reason);
end $$;
comment on function tgu.replan is
  'An input of these locked spacecraft has changed: voids any calculation under way and asks for another.';

create or replace function tgu.request_rebuild(spacecraft_id text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform tgu.require_spacecraft(spacecraft_id);
  perform core.record_action('request_rebuild', spacecraft_id);
  perform core.run_now('REBUILD', array[spacecraft_id], 'REQUESTED');
end $$;
comment on function tgu.request_rebuild is 'Calculates a spacecraft''s chain again from the passes that are stored.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.request_rebuild to tgu_operator, tgu_bridge;

commit;
