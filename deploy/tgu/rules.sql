-- Each spacecraft's own rules.
begin;

create or replace function tgu.rules_of(p_spacecraft_id text, p_settings tgu.settings)
returns setof tgu.spacecraft_rules
language sql stable rows 1
begin atomic
  select p_spacecraft_id,
    coalesce(own.target_plan_duration, (p_settings).target_plan_duration),
    coalesce(own.target_plan_duration_delta, (p_settings).target_plan_duration_delta),
    coalesce(own.min_contact, (p_settings).min_contact), own.stations,
    -- A held spacecraft's plans may never be uploaded, so they get the antennas that the others can spare.
    case when (select s.held_at from tgu.spacecraft_planning_state s where s.spacecraft_id = p_spacecraft_id) is null
      then coalesce(own.priority, 1) else 0.001 end
  from (select) one_row
  left join tgu.spacecraft_rules own on own.spacecraft_id = p_spacecraft_id;
end;
comment on function tgu.rules_of is 'A spacecraft''s own rules, with these settings for what it has not set.';

create or replace view tgu.rules_in_force as
select r.* from tgu.settings s, tgu.spacecraft_snapshot c, tgu.rules_of(c.spacecraft_id, s) r;
comment on view tgu.rules_in_force is 'The rules by which each spacecraft is planned: its own, or else tgu.settings.';
comment on column tgu.rules_in_force.stations is 'The only stations that it may use; null allows any.';
comment on column tgu.rules_in_force.priority is 'The least there is, 0.001, while the spacecraft is held.';

create or replace view tgu.downtime_in_force as
select d.downtime_id, d.spacecraft_id, tstzrange(d.begins_at, d.ends_at) as during, d.note
from tgu.spacecraft_downtime d
where d.lifted_at is null and d.ends_at > core.now();
comment on view tgu.downtime_in_force is 'Downtime of spacecraft that is not lifted and not over.';

create or replace function tgu.check_rules(p_spacecraft_id text, p_settings tgu.settings) returns void
language plpgsql as $$
declare
  v_rules constant tgu.spacecraft_rules := (select r from tgu.rules_of(p_spacecraft_id, p_settings) r);
  v_hint  constant text := 'See tgu.rules_in_force. What a spacecraft has not set follows tgu.settings.';
begin
  if v_rules.target_plan_duration_delta >= v_rules.target_plan_duration then
    perform core.refuse('TG422', format('the delta of %s would be %s, which is not less than its target of %s',
      p_spacecraft_id, v_rules.target_plan_duration_delta, v_rules.target_plan_duration),
      v_hint, 'target_plan_duration_delta');
  elsif v_rules.target_plan_duration + v_rules.target_plan_duration_delta >= p_settings.external_points_lookahead then
    perform core.refuse('TG422', format('plans of %s would last up to %s, but passes are known only %s ahead',
      p_spacecraft_id, v_rules.target_plan_duration + v_rules.target_plan_duration_delta,
      p_settings.external_points_lookahead), v_hint, 'target_plan_duration');
  end if;
end $$;
comment on function tgu.check_rules is 'Refuses own rules and settings that leave a spacecraft no plan together.';

create or replace function tgu.check_all_rules() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform tgu.check_rules(r.spacecraft_id, new) from tgu.spacecraft_rules r;
  return null;
end $$;

create or replace trigger check_own_rules
after update of target_plan_duration, target_plan_duration_delta, external_points_lookahead on tgu.settings
for each row execute function tgu.check_all_rules();

revoke all on all routines in schema tgu from public;
grant select on tgu.rules_in_force, tgu.downtime_in_force to tgu_reader;
grant execute on function tgu.rules_of to tgu_reader;

commit;
