-- Describing stations.
begin;

create or replace function tgu.follow_station() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_kpp_id constant text := coalesce(new.kpp_id, old.kpp_id);
begin
  perform tgu.lock_antennas(p_to_describe => true);
  perform tgu.clear_overbooking(v_kpp_id);
  perform tgu.replan_when_free(
    array(select v.spacecraft_id from tgu.spacecraft_visibility_snapshot v where v_kpp_id = any (v.pass_kpp_ids)),
    'STATION_CHANGED');
  perform tgu.replan_fleet('STATION_CHANGED');
  return null;
end $$;

-- At commit, so that an uncommitted change locks no spacecraft and no antenna.
drop trigger if exists follow_change on tgu.station;
create constraint trigger follow_change after insert or update or delete on tgu.station deferrable initially deferred
for each row execute function tgu.follow_station();

create or replace function tgu.set_station(
  kpp_id text, antennas integer default null, turnaround interval default null, note text default null)
returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
declare
  v_known constant tgu.station := (select s from tgu.station s where s.kpp_id = kpp_id for no key update);
begin
  antennas := coalesce(antennas, v_known.antennas);
  turnaround := coalesce(turnaround, v_known.turnaround, '2 minutes');
  if coalesce(btrim(kpp_id), '') = '' then
    perform core.refuse('TG422', 'a station needs an id', 'Spell it as ballistics does; see tgu.passes.', 'kpp_id');
  elsif antennas is null or antennas not between 1 and 1000 then
    perform core.refuse('TG422',
      format('%s needs 1 to 1000 antennas, not %s', kpp_id, coalesce(antennas::text, 'null')),
      'tgu.declare_outage closes a station, and tgu.forget_station takes its limit away.', 'antennas');
  elsif turnaround not between '0' and '1 hour' then
    perform core.refuse('TG422', format('the turnaround of %s must be 0 to 1 hour, not %s', kpp_id, turnaround),
      'Write it as ''2 minutes''.', 'turnaround');
  end if;
  perform core.record_action('set_station', kpp_id,
    concat_ws(': ', format('antennas %s, turnaround %s', antennas, turnaround), nullif(note, '')));

  insert into tgu.station as s (kpp_id, antennas, turnaround) values (kpp_id, antennas, turnaround)
  on conflict on constraint station_pkey do update
  set antennas = excluded.antennas, turnaround = excluded.turnaround, described_at = excluded.described_at
  where (s.antennas, s.turnaround) <> (excluded.antennas, excluded.turnaround);
end $$;
comment on function tgu.set_station is
  'Says how many antennas a station has, and how long each stays busy after a contact (at first, 2 minutes). '
  'What is left out stays as it is. PLANNED plans that no longer fit are replaced; committed ones stand.';

create or replace function tgu.forget_station(kpp_id text, note text default null) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
#variable_conflict use_variable
begin
  delete from tgu.station s where s.kpp_id = kpp_id;
  if not found then
    perform core.refuse('TG404', format('no station %s is described', quote_nullable(kpp_id)),
      'See tgu.station.', 'kpp_id');
  end if;
  perform core.record_action('forget_station', kpp_id, note);
end $$;
comment on function tgu.forget_station is 'Takes a station''s description away, and with it its limit.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.set_station, tgu.forget_station to tgu_operator;

commit;
