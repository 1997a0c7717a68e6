-- The read-only planning routes. A page ends with the cursor of the next, or null.
begin;

drop function tgu.list_plans, tgu.plan_after, tgu.require_known;

create or replace function tgu.plan_json(p_plan tgu.planned_plan) returns json
language sql stable
return json_build_object(
  'planId', (p_plan).plan_id, 'spacecraftId', (p_plan).spacecraft_id,
  'startTime', core.iso((p_plan).start_time), 'endTime', core.iso((p_plan).end_time), 'kppId', (p_plan).kpp_id,
  'status', (p_plan).status, 'acceptedAt', core.iso((p_plan).accepted_at),
  'supersededByPlanId', (p_plan).superseded_by_plan_id,
  'latestAttempt', (
    select json_build_object(
      'attemptId', a.attempt_id, 'attemptNo', a.attempt_no, 'status', a.status,
      'processInstanceKey', a.process_instance_key::text, 'reason', coalesce(a.decision_reason, a.start_error))
    from tgu.plan_issue_attempt a
    where a.plan_id = (p_plan).plan_id
    order by a.attempt_no desc
    limit 1));

create or replace function tgu.list_plans(
  p_spacecraft_id text, p_statuses text[], p_from timestamptz, p_to timestamptz, p_limit integer, p_after uuid)
returns json
language plpgsql stable security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_custom_plan set jit = off as $$
declare
  v_after tgu.planned_plan;
  v_page  tgu.planned_plan[];
begin
  select * into v_after from tgu.planned_plan p where p.plan_id = p_after;
  if p_after is not null and not found then
    perform core.refuse('TG422', format('there is no plan %s to go on from', p_after),
      'Start from the first page.', 'after');
  elsif p_spacecraft_id is not null
    and not exists (select from tgu.spacecraft_snapshot c where c.spacecraft_id = p_spacecraft_id)
  then
    perform core.refuse('TG404', format('there is no spacecraft %L', p_spacecraft_id),
      'See /api/platforms.', 'spacecraftId');
  end if;

  v_page := array(
    select p from tgu.planned_plan p
    where (p_spacecraft_id is null or p.spacecraft_id = p_spacecraft_id)
      and (p_statuses is null or p.status = any (p_statuses::tgu.plan_status[]))
      and (p_from is null or p.end_time > p_from)
      and (p_to is null or p.start_time < p_to)
      and (p_after is null or (p.spacecraft_id, p.start_time, p.end_time, p.kpp_id)
        > (v_after.spacecraft_id, v_after.start_time, v_after.end_time, v_after.kpp_id))
    order by p.spacecraft_id, p.start_time, p.end_time, p.kpp_id
    limit p_limit + 1);

  return json_build_object(
    'items', array(select tgu.plan_json(p) from unnest(v_page[:p_limit]) p),
    'next', case when cardinality(v_page) > p_limit then v_page[p_limit].plan_id end);
end $$;
comment on function tgu.list_plans is 'GET /api/plans: a page, by spacecraft and start.';

create or replace function tgu.list_platforms(p_active boolean, p_limit integer, p_after text) returns json
language plpgsql stable security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_page constant tgu.spacecraft_snapshot[] := array(
    select c from tgu.spacecraft_snapshot c
    where c.active = p_active and c.spacecraft_id > coalesce(p_after, '')
    order by c.spacecraft_id
    limit p_limit + 1);
begin
  return json_build_object(
    'items', array(
      select json_build_object(
        'spacecraftId', c.spacecraft_id, 'noradId', c.norad_id, 'id', c.nsi_id, 'businessKey', c.business_key,
        'name', c.name, 'status', c.status, 'mission', c.mission,
        'validFrom', core.iso(c.valid_from), 'validTo', core.iso(c.valid_to), 'active', c.active)
      from unnest(v_page[:p_limit]) c),
    'next', case when cardinality(v_page) > p_limit then v_page[p_limit].spacecraft_id end);
end $$;
comment on function tgu.list_platforms is 'GET /api/platforms: a page, by spacecraft.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.list_plans, tgu.list_platforms to tgu_bridge;

commit;
