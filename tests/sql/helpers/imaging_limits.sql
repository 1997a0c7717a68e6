-- Scenarios with a limit on cloud, on top of those in imaging.sql.

create function test.clear_request(
  p_name text, required float8 default null, use_archive boolean default false, area text default test.box(0, 0, 2, 2))
returns uuid
language sql
return imaging.create_request(area, '2030-03-01Z', '2030-03-02Z', 'OPTICS', p_name, 1, required,
  max_cloud_cover => 20, use_archive => use_archive, id => test.request_id(p_name));

create function test.scene(
  p_route_id text, footprint text, cloud float8, revision integer default 1,
  imaged_at timestamptz default '2030-03-01 11:00Z') returns text
language sql
return imaging.apply_route(p_route_id, footprint, imaged_at, imaged_at + interval '1 minute',
  cloud_cover => cloud, revision => revision)::text;
