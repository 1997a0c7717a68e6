-- Station outages.
begin;

drop function if exists tgu.follow_outage(tgu.station_outage, text);

create or replace function tgu.follow_outage() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_reason constant text := case when new.lifted_at is null then 'STATION_OUTAGE' else 'OUTAGE_LIFTED' end;
  v_fleet  constant text[] := array(select c.spacecraft_id from tgu.spacecraft_snapshot c);
  -- The whole fleet, because a refresh under way may be about to give any spacecraft a pass over this station.
  v_free   constant text[] := tgu.lock_free_spacecraft(v_fleet, null);
begin
  perform tgu.replan_when_free(
    array(
      select v.spacecraft_id from tgu.spacecraft_visibility_snapshot v
      where exists (
        select from unnest(v.pass_kpp_ids, v.pass_starts, v.pass_ends) p (kpp_id, start_time, end_time)
        where p.kpp_id = new.kpp_id and p.start_time < new.ends_at and p.end_time > new.begins_at)
      union
      (select unnest(v_fleet) except select unnest(v_free))),
    v_reason);
  perform tgu.replan_fleet(v_reason);
  return null;
end $$;

-- At commit, so that an uncommitted outage locks no spacecraft.
drop trigger if exists follow_change on tgu.station_outage;
create constraint trigger follow_change after insert or update on tgu.station_outage deferrable initially deferred
for each row execute function tgu.follow_outage();

create or replace function tgu.declare_outage(kpp_id text, begins_at timestamptz, ends_at timestamptz, note text)
returns bigint
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_begins constant timestamptz := coalesce(begins_at, core.now());
  v_ends   constant timestamptz := coalesce(ends_at, 'infinity');
  v_outage tgu.station_outage;
  v_same   bigint;
begin
  if not tgu.is_station(kpp_id) then
    perform core.refuse('TG404', format('no pass is over a station %s', quote_nullable(kpp_id)),
      'Stations with plans: ' || array_to_string(array(
        select distinct p.kpp_id from tgu.planned_plan p where p.is_planned order by 1 limit 100), ', '), 'kpp_id');
  elsif v_ends <= greatest(v_begins, core.now()) then
    perform core.refuse('TG422',
      format('the outage of %s must end after it begins, and after %s', kpp_id, core.iso(core.now())),
      'A null end lasts until tgu.lift_outage.', 'ends_at');
  end if;

  select o.outage_id into v_same from tgu.outage_in_force o
  where o.kpp_id = kpp_id and o.during @> tstzrange(v_begins, v_ends);
  if found then
    perform core.refuse('TG409', format('outage %s of %s already covers that time', v_same, kpp_id),
      'See tgu.outage_in_force.');
  end if;
  perform core.record_override('declare_outage', kpp_id, note);

  insert into tgu.station_outage (kpp_id, begins_at, ends_at, note) values (kpp_id, v_begins, v_ends, note)
  returning * into v_outage;
  return v_outage.outage_id;
end $$;
comment on function tgu.declare_outage is
  'Plans around a station from one time (null: now) to another (null: until lifted), '
  'and flags committed plans that it hits.';

create or replace function tgu.lift_outage(outage_id bigint, note text default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_outage tgu.station_outage;
begin
  update tgu.station_outage o set lifted_at = core.now()
  where o.outage_id = outage_id and o.lifted_at is null and o.ends_at > core.now()
  returning * into v_outage;
  if not found then
    perform core.refuse('TG404', format('there is no outage %s in force', outage_id),
      'See tgu.outage_in_force.', 'outage_id');
  end if;
  perform core.record_action('lift_outage', v_outage.kpp_id, note);
end $$;
comment on function tgu.lift_outage is 'Ends an outage, so that the station''s passes are candidates again.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.declare_outage, tgu.lift_outage to tgu_operator;

commit;
