-- What a change of a setting sets in motion.
begin;

create or replace function tgu.follow_settings() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_fleet  constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active);
  v_replan constant boolean :=
    (new.target_plan_duration, new.target_plan_duration_delta, new.pass_drift_tolerance, new.min_reissue_lead) <>
    (old.target_plan_duration, old.target_plan_duration_delta, old.pass_drift_tolerance, old.min_reissue_lead);
begin
  if v_replan then
    perform tgu.lock_spacecraft(v_fleet);
  end if;
  if new.external_update_enabled
    and (not old.external_update_enabled or new.allowed_statuses is distinct from old.allowed_statuses)
  then
    perform core.enqueue('SYNC', '{fleet}', 'SETTINGS_CHANGED');
  end if;
  if new.external_points_lookahead <> old.external_points_lookahead then
    perform core.enqueue('REFRESH', v_fleet, 'SETTINGS_CHANGED');
  end if;
  if v_replan then
    perform tgu.replan(v_fleet, 'SETTINGS_CHANGED');
  end if;
  perform core.wake('ISSUE');
  return null;
end $$;

drop trigger follow_change on tgu.settings;
create trigger follow_change after update on tgu.settings
for each row execute function tgu.follow_settings();
create or replace trigger record_change after update on tgu.settings
for each row execute function core.record_settings_change();

revoke all on all routines in schema tgu from public;

commit;
