-- What a change of a setting sets in motion. It happens at commit, so an uncommitted change locks nothing else.
begin;

create or replace function tgu.follow_settings() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_fleet  constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c where c.active);
  v_replan constant boolean :=
    (new.target_plan_duration, new.target_plan_duration_delta, new.pass_drift_tolerance, new.min_reissue_lead,
     new.max_contact, new.min_contact, new.max_upload_ahead) <>
    (old.target_plan_duration, old.target_plan_duration_delta, old.pass_drift_tolerance, old.min_reissue_lead,
     old.max_contact, old.min_contact, old.max_upload_ahead);
begin
  if new.external_update_enabled
    and (not old.external_update_enabled or new.allowed_statuses is distinct from old.allowed_statuses)
  then
    perform core.enqueue_at_commit('SYNC', '{fleet}', 'SETTINGS_CHANGED');
  end if;
  if new.external_points_lookahead <> old.external_points_lookahead then
    perform core.enqueue_at_commit('REFRESH', v_fleet, 'SETTINGS_CHANGED');
  end if;
  if v_replan then
    perform tgu.replan_when_free(v_fleet, 'SETTINGS_CHANGED');
    perform tgu.replan_fleet('SETTINGS_CHANGED');
  end if;
  perform core.wake('ISSUE');
  return null;
end $$;

drop trigger follow_change on tgu.settings;
create constraint trigger follow_change after update on tgu.settings deferrable initially deferred
for each row execute function tgu.follow_settings();
create or replace trigger record_change after update on tgu.settings
for each row execute function core.record_settings_change();

revoke all on all routines in schema tgu from public;

commit;
