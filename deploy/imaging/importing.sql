-- What `tgu requests import` calls.
begin;
call imaging.find_postgis();

create or replace function imaging.extent_of(p_area geometry) returns double precision[]
language plpgsql immutable set search_path from current as $$
declare
  v_west double precision := st_xmin(p_area);
  v_east double precision := st_xmax(p_area);
begin
  if v_east - v_west > 180 then
    -- The extent is what the widest gap between the polygons leaves of the globe.
    select g.after, g.before into v_west, v_east
    from (
      select st_xmin(d.geom) as after,
             coalesce(
               max(st_xmax(d.geom)) over (order by st_xmin(d.geom) rows between unbounded preceding and 1 preceding),
               v_east) as before,
             row_number() over (order by st_xmin(d.geom)) = 1 as spans_the_antimeridian
      from st_dump(p_area) d) g
    order by g.after - g.before + 360 * g.spans_the_antimeridian::integer desc, g.spans_the_antimeridian desc
    limit 1;
  end if;
  return array[v_west, st_ymin(p_area), v_east, st_ymax(p_area)];
end $$;
comment on function imaging.extent_of is 'West, south, east and north. West is the greater across the antimeridian.';

create or replace function imaging.import_requests(p_areas jsonb, p_terms jsonb)
returns table (request_id uuid, name text, status text, area_km2 double precision, extent double precision[])
language plpgsql security definer set search_path from current set jit = off as $$
declare
  v_terms constant imaging.request :=
    jsonb_populate_record(null::imaging.request, p_terms - 'survey_type' - 'polarisation');
  v_area  record;
  v_label text;
  v_id    uuid;
  v_field text;
  v_hint  text;
begin
  for v_area in select * from jsonb_to_recordset(p_areas) a (label text, id uuid, name text, area text) loop
    v_label := v_area.label;
    v_id := imaging.create_request(v_area.area, v_terms.begins_at, v_terms.ends_at, p_terms ->> 'survey_type',
      id => v_area.id, name => v_area.name, customer => v_terms.customer, reference => v_terms.reference,
      importance => v_terms.importance, coverage_required_percent => v_terms.coverage_required_percent,
      max_roll_angle => v_terms.max_roll_angle, resolution => v_terms.resolution,
      min_sun_angle => v_terms.min_sun_angle, max_cloud_cover => v_terms.max_cloud_cover,
      polarisation => p_terms ->> 'polarisation', interferometry => v_terms.interferometry,
      use_archive => v_terms.use_archive);
    return query
    select r.request_id, r.name, r.status::text, r.area_km2, imaging.extent_of(a.area)
    from imaging.request r
    join imaging.request_area a using (request_id)
    where r.request_id = v_id;
  end loop;
exception when sqlstate 'TG422' or sqlstate 'TG409' then
  get stacked diagnostics v_field = column_name, v_hint = pg_exception_hint;
  perform core.refuse(sqlstate,
    concat_ws(', in ', sqlerrm, case when v_field in ('area', 'name', 'id') then v_label end), v_hint, v_field);
end $$;
comment on function imaging.import_requests is
  'Creates a request for each of [{label, id, name, area}], all on the same terms: the other arguments of '
  'create_request, by name. A refusal names the label.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.import_requests to tgu_operator;

commit;
