-- Imaging scenarios. The clock starts at noon on 1 March 2030, and a request's window is that day.
-- Requests are called by name; by default the area is the square from 0° to 2° and a route is imaged at 11:00.

create function test.start_imaging() returns void
language sql as $$ select sandbox.set_clock('2030-03-01 12:00Z') $$;

create function test.box(west float8, south float8, east float8, north float8) returns text
language sql return st_astext(st_makeenvelope(west, south, east, north));

create function test.strip(west float8, east float8) returns text
language sql return test.box(west, -1, east, 3);

create function test.request_id(p_name text) returns uuid
language sql return md5(p_name)::uuid;

create function test.request(
  p_name text, area text default test.box(0, 0, 2, 2), survey_type text default 'OPTICS',
  begins_at timestamptz default '2030-03-01Z', ends_at timestamptz default '2030-03-02Z',
  required float8 default null, importance float8 default null) returns uuid
language sql
return imaging.create_request(area, begins_at, ends_at, survey_type, p_name, importance, required,
  id => test.request_id(p_name));

create function test.route(
  p_route_id text, footprint text, imaged_at timestamptz default '2030-03-01 11:00Z', edges text default null)
returns text
language sql
return imaging.apply_route(p_route_id, footprint, imaged_at, imaged_at + interval '1 minute', edges => edges)::text;

create function test.progress(p_name text) returns text
language sql
return (select p.status || ' ' || round(p.covered_percent::numeric, 3)::float8 from imaging.progress p
  where p.name = p_name);

create function test.matches(p_name text) returns text[]
language sql
return array(
  select concat_ws(' ', m.route_id, m.outcome, round(m.gained_percent::numeric, 3)::float8)
  from imaging.matches m where m.request_id = test.request_id(p_name) order by m.match_no);

create function test.status_events(p_name text) returns text[]
language sql
return array(
  select convert_from(o.value, 'UTF8')::json ->> 'status'
  from core.outbox o where o.stream = 'request ' || test.request_id(p_name) order by o.event_id);

create function test.tick_requests(p_later interval) returns integer
language plpgsql as $$
begin
  perform sandbox.travel(p_later);
  return imaging.advance_requests(1000);
end $$;

-- "field: message" of the TG422 that a statement raises.
create function test.imaging_refusal(p_statement text) returns text
language plpgsql as $$
declare
  v_field text;
begin
  execute p_statement;
  return 'accepted';
exception when sqlstate 'TG422' then
  get stacked diagnostics v_field = column_name;
  return v_field || ': ' || sqlerrm;
end $$;
