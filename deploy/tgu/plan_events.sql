-- Plan events. Every change of a status passes through tgu.status_change, so one trigger there sees them all.
begin;

-- It runs within the history's triggers, which turn nested loops off. The penalty on its own loop would set off a JIT
-- compilation of 300 ms at each change.
create or replace function tgu.publish_plan_changes() returns trigger
language plpgsql set enable_nestloop = on set jit = off as $$
begin
  if not (select s.publish_plan_events from tgu.settings s) then
    return null;
  end if;

  -- The writer holds the spacecraft's lock, so its events enter the outbox in the order of their commits.
  perform core.publish_at_commit(array(
    select (
      'plans of ' || p.spacecraft_id, 'pcp.tgu.plan-status.v1', convert_to(p.spacecraft_id, 'UTF8'),
      convert_to(json_build_object(
        'eventId', core.new_id(), 'sequence', c.change_id, 'occurredAt', core.iso(c.changed_at),
        'planId', p.plan_id, 'spacecraftId', p.spacecraft_id,
        'status', c.to_status, 'previousStatus', c.from_status, 'cause', c.cause,
        'startTime', core.iso(p.start_time), 'endTime', core.iso(p.end_time), 'kppId', p.kpp_id,
        'contactStartTime', core.iso(p.contact_start), 'contactEndTime', core.iso(p.contact_end),
        'supersededByPlanId', p.superseded_by_plan_id)::text, 'UTF8'),
      null)::core.event
    from new_changes c, lateral (select * from tgu.planned_plan p where p.plan_id = c.plan_id limit 1) p
    where c.attempt_no is null
    order by c.change_id));
  return null;
end $$;

create or replace trigger publish_plan_changes after insert on tgu.status_change
referencing new table as new_changes execute function tgu.publish_plan_changes();

revoke all on all routines in schema tgu from public;

commit;
