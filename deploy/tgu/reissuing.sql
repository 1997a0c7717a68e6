-- Accepted plans that give their time back.
begin;

create or replace function tgu.vacate_time() returns trigger
language plpgsql as $$
begin
  update tgu.spacecraft_planning_state s
  set vacated = (s.vacated + multirange(tstzrange(new.start_time, new.end_time)))
    * multirange(tstzrange(core.now(), null))
  where s.spacecraft_id = new.spacecraft_id;
  return null;
end $$;

create or replace trigger vacate_time after update on tgu.planned_plan
for each row when (old.status = 'ACCEPTED' and not new.is_committed) execute function tgu.vacate_time();

create or replace function tgu.reissue_plan(plan_id uuid, note text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_plan     constant tgu.planned_plan := tgu.lock_plan(plan_id);
  v_contact  constant tgu.contact := (v_plan.spacecraft_id, v_plan.kpp_id, v_plan.contact_start, v_plan.contact_end);
  v_obstacle constant text := case
    when v_plan.adopted then 'it was accepted under another service'
    when v_plan.contact_start <= core.now() then 'its contact began at ' || core.iso(v_plan.contact_start)
    when not (select c.active from tgu.spacecraft_snapshot c where c.spacecraft_id = v_plan.spacecraft_id)
      then 'its spacecraft is inactive'
    when exists (select from tgu.clashing_contacts(array[v_contact], array[v_plan.plan_id]))
      then v_plan.kpp_id || ' is overbooked then'
    else tgu.contact_trouble(v_plan.spacecraft_id, v_plan.kpp_id, v_plan.contact_start,
      (select s from tgu.settings s), array(select o from tgu.outage_in_force o))
  end;
  v_open     constant uuid := (
    select s.active_attempt_id from tgu.spacecraft_planning_state s where s.spacecraft_id = v_plan.spacecraft_id);
begin
  if v_plan.status <> 'ACCEPTED' then
    perform core.refuse('TG409', format('plan %s is %s, not ACCEPTED', plan_id, v_plan.status), 'See tgu.schedule.');
  elsif v_obstacle is not null then
    perform core.refuse('TG409', format('plan %s cannot be sent again: %s', plan_id, v_obstacle),
      'tgu.withdraw_plan plans its time anew.');
  elsif v_open is not null then
    perform core.refuse('TG409', format('attempt %s of %s is open', v_open, v_plan.spacecraft_id),
      'Nothing is issued until that attempt is settled.');
  end if;
  perform core.record_override('reissue_plan', plan_id::text, note);

  update tgu.planned_plan p
  set status = 'PLANNED', cause = 'REISSUED', accepted_at = null, issue_not_before = core.now(), updated_at = core.now()
  where p.plan_id = v_plan.plan_id;
  perform tgu.rebase(v_plan.spacecraft_id, 'PLAN_REISSUED');
end $$;
comment on function tgu.reissue_plan is
  'Sends an accepted plan again, on its own pass and under its own id, as when its upload was lost.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.reissue_plan to tgu_operator;

commit;
