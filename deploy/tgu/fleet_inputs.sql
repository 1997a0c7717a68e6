-- The whole fleet as the calculation sees it: as it stands, or under a change that is only tried.
begin;

create or replace function tgu.trial_settings(p_trial jsonb) returns tgu.settings
language sql stable
return (select jsonb_populate_record(s, coalesce(jsonb_strip_nulls(p_trial -> 'settings'), '{}')) from tgu.settings s);

create or replace function tgu.trial_outages(p_trial jsonb) returns tgu.outage_in_force[]
language sql stable
return array(
  select o from tgu.outage_in_force o
  union all
  select (null, o.kpp_id, tstzrange(coalesce(o.begins_at, core.now()), coalesce(o.ends_at, 'infinity')))
    ::tgu.outage_in_force
  from jsonb_populate_recordset(null::tgu.station_outage, p_trial -> 'outages') o);

create or replace function tgu.fleet_inputs(spacecraft_ids text[] default null, trial jsonb default null)
returns setof tgu.planning_input
language plpgsql stable security definer set search_path = pg_catalog, pg_temp set jit = off set enable_seqscan = off as $$
declare
  v_ids      constant text[] := array(
    select c.spacecraft_id from tgu.spacecraft_snapshot c
    where c.active and (spacecraft_ids is null or c.spacecraft_id in (select unnest(spacecraft_ids)))
    order by 1);
  -- Stations with no limit too, so that a trial can give them one.
  v_stations constant text[] := array(select s.kpp_id from tgu.station s union select c.kpp_id from tgu.contacts c);
begin
  return query select * from tgu.inputs_for(
    array(select (id, null, null, null)::core.claim from unnest(v_ids) id),
    tgu.trial_settings(trial), tgu.trial_outages(trial), tgu.network(v_stations, v_ids));
end $$;
comment on function tgu.fleet_inputs is
  'What the fleet job is given for these spacecraft (null: all), with the contacts that it cannot move. A trial, '
  '{"settings": {column: value}, "outages": [{kpp_id, begins_at, ends_at}]}, is applied without being stored.';

create or replace function tgu.committed_plans(trial jsonb default null)
returns table (
  plan_id uuid, spacecraft_id text, status text, start_time timestamptz, end_time timestamptz, kpp_id text,
  contact_start timestamptz, contact_end timestamptz, trouble text)
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select p.plan_id, p.spacecraft_id, p.status::text, p.start_time, p.end_time, p.kpp_id, p.contact_start, p.contact_end,
    case when p.contact_start > core.now() then tgu.contact_trouble(p.spacecraft_id, p.kpp_id, p.contact_start,
      (select tgu.trial_settings(trial)), (select tgu.trial_outages(trial))) end
  from tgu.planned_plan p
  where p.end_time > core.now() and p.is_committed
  order by p.spacecraft_id, p.start_time;
end;
comment on function tgu.committed_plans is
  'The committed plans that have not ended, and what would stop the upload of each under a trial of tgu.fleet_inputs.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.fleet_inputs, tgu.committed_plans to tgu_reader, tgu_bridge;

commit;
