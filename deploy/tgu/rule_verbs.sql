-- Setting a spacecraft's own rules and downtime.
begin;

create or replace function tgu.follow_rules(p_spacecraft_id text, p_reason text) returns void
language plpgsql as $$
begin
  perform tgu.review_committed_plans(array[p_spacecraft_id]);
  perform tgu.replan(array[p_spacecraft_id], p_reason);
  perform tgu.replan_fleet(p_reason);
end $$;

create or replace function tgu.store_rules(p_spacecraft_id text, p_changes jsonb) returns void
language plpgsql as $$
declare
  v_rules tgu.spacecraft_rules;
begin
  delete from tgu.spacecraft_rules r where r.spacecraft_id = p_spacecraft_id returning r.* into v_rules;
  v_rules := jsonb_populate_record(v_rules, p_changes);
  if jsonb_strip_nulls(to_jsonb(v_rules) - 'spacecraft_id') <> '{}' then
    v_rules.spacecraft_id := p_spacecraft_id;
    insert into tgu.spacecraft_rules select (v_rules).*;
  end if;
  perform tgu.check_rules(p_spacecraft_id, (select s from tgu.settings s));
  perform tgu.follow_rules(p_spacecraft_id, 'RULES_CHANGED');
end $$;
comment on function tgu.store_rules is 'Changes the named rules of a locked spacecraft; a null unsets one.';

create or replace function tgu.set_spacecraft_rules(
  spacecraft_id text, target_plan_duration interval default null, target_plan_duration_delta interval default null,
  min_contact interval default null, stations text[] default null, priority double precision default null,
  note text default null)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_changes constant jsonb := jsonb_strip_nulls(to_jsonb(
    (null, target_plan_duration, target_plan_duration_delta, min_contact, stations, priority)::tgu.spacecraft_rules));
  v_unknown text;
begin
  perform tgu.lock_known_spacecraft(spacecraft_id);
  if v_changes = '{}' then
    perform core.refuse('TG422', format('no rule of %s was given', spacecraft_id),
      'Name one, as in priority => 2. tgu.reset_spacecraft_rules unsets rules.');
  end if;

  select quote_nullable(id) into v_unknown from unnest(stations) id where not tgu.is_station(id);
  if found then
    perform core.refuse('TG404', format('no station %s is described or has a pass', v_unknown),
      'See tgu.station_load. tgu.set_station describes a new one.', 'stations');
  end if;

  perform core.record_action('set_spacecraft_rules', spacecraft_id, concat_ws(': ', v_changes, nullif(note, '')));
  perform tgu.store_rules(spacecraft_id, v_changes);
end $$;
comment on function tgu.set_spacecraft_rules is
  'Gives a spacecraft rules of its own, by name, and plans it anew. Rules that are left out stay as they are.';

create or replace function tgu.reset_spacecraft_rules(
  spacecraft_id text, rules text[] default null, note text default null)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_all constant text[] :=
    array['target_plan_duration', 'target_plan_duration_delta', 'min_contact', 'stations', 'priority'];
begin
  perform tgu.lock_known_spacecraft(spacecraft_id);
  rules := coalesce(rules, v_all);
  if rules = '{}' or not rules <@ v_all then
    perform core.refuse('TG422', format('%s does not name rules of %s', rules, spacecraft_id),
      format('The rules are %s.', array_to_string(v_all, ', ')), 'rules');
  end if;

  perform core.record_action('reset_spacecraft_rules', spacecraft_id, concat_ws(': ', rules, nullif(note, '')));
  perform tgu.store_rules(spacecraft_id, (select jsonb_object_agg(name, null::text) from unnest(rules) name));
end $$;
comment on function tgu.reset_spacecraft_rules is
  'Lets these rules of a spacecraft (null: all) follow tgu.settings again.';

create or replace function tgu.declare_downtime(
  spacecraft_id text, begins_at timestamptz, ends_at timestamptz, note text)
returns bigint
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_begins constant timestamptz := coalesce(begins_at, core.now());
  v_ends   constant timestamptz := coalesce(ends_at, 'infinity');
  v_id     bigint;
begin
  perform tgu.lock_known_spacecraft(spacecraft_id);
  if v_ends <= greatest(v_begins, core.now()) then
    perform core.refuse('TG422',
      format('the downtime of %s must end after it begins, and after %s', spacecraft_id, core.iso(core.now())),
      'A null end lasts until tgu.lift_downtime.', 'ends_at');
  end if;

  select d.downtime_id into v_id from tgu.downtime_in_force d
  where d.spacecraft_id = spacecraft_id and d.during @> tstzrange(v_begins, v_ends);
  if found then
    perform core.refuse('TG409', format('downtime %s of %s already covers that time', v_id, spacecraft_id),
      'See tgu.downtime_in_force.');
  end if;
  perform core.record_override('declare_downtime', spacecraft_id, note);

  insert into tgu.spacecraft_downtime as d (spacecraft_id, begins_at, ends_at, note)
  values (spacecraft_id, v_begins, v_ends, note)
  returning d.downtime_id into v_id;
  perform tgu.follow_rules(spacecraft_id, 'DOWNTIME');
  return v_id;
end $$;
comment on function tgu.declare_downtime is
  'Plans no contact with a spacecraft from one time (null: now) to another (null: until lifted), '
  'and flags committed plans that it hits.';

create or replace function tgu.lift_downtime(downtime_id bigint, note text default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_spacecraft_id constant text := (
    select d.spacecraft_id from tgu.spacecraft_downtime d where d.downtime_id = downtime_id);
begin
  perform tgu.lock_spacecraft(array[v_spacecraft_id]);
  update tgu.spacecraft_downtime d set lifted_at = core.now()
  where d.downtime_id = downtime_id and d.lifted_at is null and d.ends_at > core.now();
  if not found then
    perform core.refuse('TG404', format('there is no downtime %s in force', downtime_id),
      'See tgu.downtime_in_force.', 'downtime_id');
  end if;
  perform core.record_action('lift_downtime', v_spacecraft_id, note);
  perform tgu.follow_rules(v_spacecraft_id, 'DOWNTIME_LIFTED');
end $$;
comment on function tgu.lift_downtime is 'Ends a downtime, so that the passes in it are candidates again.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.set_spacecraft_rules, tgu.reset_spacecraft_rules, tgu.declare_downtime, tgu.lift_downtime
  to tgu_operator;

commit;
