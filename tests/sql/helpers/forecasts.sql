-- Forecast scenarios, on the clock of planning.sql.

create function test.order(p_name text, p_until interval default '2 days') returns uuid
language plpgsql as $$
begin
  return test.request(p_name, begins_at => test.at('0h'), ends_at => test.at(p_until));
end $$;

create function test.opportunity(p_start interval, p_percent real default 100, p_spacecraft_id text default '1')
returns jsonb
language plpgsql as $$
begin
  return jsonb_build_object('spacecraft_id', p_spacecraft_id, 'start_time', test.at(p_start),
    'end_time', test.at(p_start + '1 min'), 'best_time', test.at(p_start + '30 s'),
    'off_nadir', 12.5, 'sun_elevation', 40, 'reachable_percent', p_percent);
end $$;

-- What a pod would store for each job that it can claim, if the service answered with these.
create function test.forecast_results(variadic p_opportunities jsonb[] default '{}') returns jsonb
language sql
return (
  select coalesce(jsonb_agg(to_jsonb(c) || jsonb_build_object('opportunities', p_opportunities)), '[]')
  from ops.claim_forecasts('pod', 100) c);

-- Does that, and says for how many requests.
create function test.forecast(variadic p_opportunities jsonb[] default '{}') returns integer
language plpgsql as $$
declare
  v_results constant jsonb := test.forecast_results(variadic p_opportunities);
begin
  perform ops.store_forecasts(v_results);
  return jsonb_array_length(v_results);
end $$;

create function test.is_unmeetable(p_name text) returns boolean
language plpgsql as $$
begin
  return exists (select from ops.findings() where kind = 'CANNOT_BE_MET' and subject = test.request_id(p_name)::text);
end $$;
