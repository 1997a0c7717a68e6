-- When each open request can be imaged: what to ask the opportunities service, and keeping its answers.
begin;
call imaging.find_postgis();

create or replace view imaging.forecast_need as
select r.request_id, r.survey_type, r.max_roll_angle, r.min_sun_angle, r.resolution, r.remaining_km2,
  greatest(r.begins_at, date_trunc('second', case
    when exists (select from imaging.forecast f where f.request_id = r.request_id) then (select core.now())
    -- The request may have been imaged already, with the passport still on its way. A search spans 62 days at most.
    else greatest(r.created_at, (
      select core.now() - least(s.passport_delay, interval '61 days' - s.forecast_horizon) from imaging.settings s))
  end)) as time_start,
  least(r.ends_at, date_trunc('second', (select core.now() + s.forecast_horizon from imaging.settings s))) as time_stop,
  hash_record_extended(row(
    r.begins_at, r.ends_at, r.coverage_required_percent, r.max_roll_angle, r.min_sun_angle, r.resolution
  ), 0) as limits_hash
from imaging.request r
where r.status <= 'ACTIVE' and not r.released and r.ends_at > (select core.now())
  and r.begins_at < (select date_trunc('second', core.now() + s.forecast_horizon) from imaging.settings s);
comment on view imaging.forecast_need is 'The open requests that lie within the horizon, and what to ask about each.';

create or replace view imaging.current_forecast as
select f.request_id, f.made_at, f.known_until, f.remaining_km2 = n.remaining_km2 as is_of_remaining_area,
  f.unmeetable_since
from imaging.forecast f
join imaging.forecast_need n using (request_id, limits_hash);
comment on view imaging.current_forecast is 'The forecasts that were made for their requests'' present limits.';

create or replace view imaging.unmeetable_request as
select f.request_id, f.unmeetable_since as since
from imaging.current_forecast f
where f.unmeetable_since is not null and f.is_of_remaining_area;
comment on view imaging.unmeetable_request is 'The open requests that the opportunities that are left cannot complete.';

create or replace view imaging.opportunity as
select o.request_id, o.spacecraft_id, o.start_time, o.end_time, o.best_time, o.off_nadir, o.sun_elevation,
  o.reachable_percent
from imaging.current_forecast f
join imaging.stored_opportunity o using (request_id)
where o.end_time > (select core.now());
comment on view imaging.opportunity is
  'The next times at which a spacecraft has some of what remains of an open request within its limits.';
comment on column imaging.opportunity.best_time is 'When the angle off nadir is least.';
comment on column imaging.opportunity.off_nadir is 'That least angle, in degrees.';
comment on column imaging.opportunity.sun_elevation is 'At best_time, in degrees.';
comment on column imaging.opportunity.reachable_percent is
  'How much of the remaining area comes within the limits. One swath may cover less.';

create or replace function imaging.area_to_forecast(p_request_id uuid) returns text
language sql stable set search_path from current
return (
  -- In pieces, which the service unites. It would take an edge of over 180° the short way round.
  select st_astext(st_collect(st_segmentize(p.shape, 90)), 8)
  from imaging.remaining_piece p where p.request_id = p_request_id);
comment on function imaging.area_to_forecast is 'What remains of a request, as WKT.';

create or replace function imaging.keep_forecast(
  p_forecast imaging.forecast, p_from timestamptz, p_opportunities jsonb) returns void
language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  v_request_id  constant uuid := p_forecast.request_id;
  v_expected    constant timestamptz := (select core.now() - s.passport_delay from imaging.settings s);
  v_same_limits constant boolean := exists (
    select from imaging.forecast f where f.request_id = v_request_id and f.limits_hash = p_forecast.limits_hash);
  v_found       constant imaging.stored_opportunity[] := array(
    select row(v_request_id, o.start_time, o.end_time, o.best_time, o.off_nadir, o.sun_elevation, o.reachable_percent,
      p_forecast.remaining_km2, o.spacecraft_id)::imaging.stored_opportunity
    from jsonb_populate_recordset(null::imaging.stored_opportunity, p_opportunities) o);
begin
  -- Until the elements or the request change, a forecast repeats the last, so only differences are written.
  -- One that has begun is kept whole, because the new forecast knows only the rest of it.
  delete from imaging.stored_opportunity o
  where o.request_id = v_request_id and (
    o.end_time <= v_expected
    or (o.start_time >= p_from or o.end_time > p_from and not v_same_limits) and o <> all (v_found));

  insert into imaging.stored_opportunity
  select n.* from unnest(v_found) n
  where n.start_time > p_from or not exists (
    select from imaging.stored_opportunity o
    where o.request_id = v_request_id and o.spacecraft_id = n.spacecraft_id
      and o.start_time < p_from and o.end_time >= n.end_time - interval '1 minute' and o.end_time > p_from)
  on conflict do nothing;

  insert into imaging.forecast select (p_forecast).*
  on conflict (request_id) do update
  set made_at = excluded.made_at, limits_hash = excluded.limits_hash, remaining_km2 = excluded.remaining_km2,
      known_until = excluded.known_until;
end $$;
comment on function imaging.keep_forecast is 'Replaces a request''s opportunities from a time on.';

create or replace function imaging.wake_forecasts() returns trigger
language plpgsql as $$
begin
  perform core.wake('FORECAST');
  return null;
end $$;
comment on function imaging.wake_forecasts is 'Spares a new or changed request the wait for a pod''s next poll.';

create or replace trigger wake_forecasts
after insert or update of ends_at, coverage_required_percent, max_roll_angle, min_sun_angle, resolution
on imaging.request for each statement execute function imaging.wake_forecasts();

revoke all on all routines in schema imaging from public;
grant select on imaging.opportunity, imaging.unmeetable_request, imaging.current_forecast, imaging.forecast_need
to tgu_reader;

commit;
