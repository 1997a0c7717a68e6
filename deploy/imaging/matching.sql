-- Crediting routes to requests.
begin;
call imaging.find_postgis();

create or replace function imaging.limits_with(p_verdict boolean, p_request imaging.request, p_route imaging.route)
returns text[]
language sql immutable
return case
  when (p_request).survey_type <> (p_route).survey_type then
    case when p_verdict is false then '{survey_type}' else '{}' end::text[]
  else array_remove(array[
    case when (p_request).resolution is not null and p_verdict is not distinct from
      (greatest((p_route).resolution_range, (p_route).resolution_azimuth) <= (p_request).resolution) then 'resolution' end,
    case when (p_request).max_roll_angle is not null and p_verdict is not distinct from
      (abs((p_route).roll_angle) <= (p_request).max_roll_angle) then 'roll_angle' end,
    case when (p_request).min_sun_angle is not null and p_verdict is not distinct from
      ((p_route).sun_angle >= (p_request).min_sun_angle) then 'sun_angle' end,
    case when (p_request).max_cloud_cover is not null and p_verdict is not distinct from
      ((p_route).cloud_cover <= (p_request).max_cloud_cover) then 'cloud_cover' end,
    case when (p_request).polarisation is not null and p_verdict is not distinct from
      ((p_route).polarisation @> (p_request).polarisation) then 'polarisation' end,
    case when (p_request).interferometry and p_verdict is not distinct from
      (p_route).interferometry then 'interferometry' end], null)
end;
comment on function imaging.limits_with is
  'The limits that a request states and a route fails (verdict false) or has no value for (verdict null).';

create type imaging.hit as (request_id uuid, tile_no integer);
comment on type imaging.hit is 'A tile that a footprint meets.';

create or replace function imaging.hits_of(p_footprint geometry) returns setof imaging.hit
language sql stable
begin atomic
  -- In parts, because the box around a long slanted strip holds far more than the strip.
  select distinct t.request_id, t.tile_no
  from st_subdivide(p_footprint, 128) part
  join imaging.area_tile t on st_intersects(part, t.shape);
end;

create or replace function imaging.subtract(p_footprint geometry, p_hits imaging.hit[], p_earning uuid[])
returns table (request_id uuid, original geometry, applied geometry, piece_change integer)
language plpgsql rows 10 set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with tile as materialized (
    select t.request_id, t.tile_no, t.shape, imaging.overlap(p_footprint, t.shape) as original
    from unnest(p_hits) h
    join imaging.area_tile t using (request_id, tile_no)),
  piece as materialized (
    select p.ctid as place, p.request_id, p.tile_no, p.shape,
           case when p.shape = t.shape then t.original else imaging.overlap(p_footprint, p.shape) end as applied
    from tile t
    join imaging.remaining_piece p using (request_id, tile_no)
    where t.request_id in (select unnest(p_earning)) and st_intersects(p_footprint, p.shape)),
  gone as (
    delete from imaging.remaining_piece p
    where p.ctid = any (array(select cut.place from piece cut where not st_isempty(cut.applied)))),
  left_over as (
    insert into imaging.remaining_piece (request_id, tile_no, shape)
    select p.request_id, p.tile_no, rest.shape
    from piece p, imaging.tiles_of(st_difference(p.shape, p_footprint)) rest
    where not st_isempty(p.applied) and not p.applied = p.shape
    returning request_id)
  select c.request_id, st_collectionextract(st_collect(c.original), 3), st_collectionextract(st_collect(c.applied), 3),
         sum(c.change)::integer
  from (
    select t.request_id, case when not st_isempty(t.original) then t.original end, null::geometry, 0 from tile t
    union all
    select p.request_id, null, p.applied, -1 from piece p where not st_isempty(p.applied)
    union all
    select l.request_id, null, null, 1 from left_over l) c (request_id, original, applied, change)
  group by c.request_id;
end $$;
comment on function imaging.subtract is
  'Takes a footprint off what remains of the earning requests, which are locked. Returns a row for each request hit.';

-- While a piece remains, so does a square metre's thousandth: only geometry completes a request, never arithmetic.
create or replace function imaging.remaining_after(
  p_request imaging.request, p_applied_km2 double precision, p_piece_change integer) returns double precision
language sql immutable
return case
  when (p_request).piece_count + p_piece_change = 0 then 0
  else greatest((p_request).remaining_km2 - p_applied_km2, 1e-9)
end;

create or replace function imaging.credit(p_route imaging.route, p_hits imaging.hit[]) returns void
language plpgsql set search_path from current as $$
declare
  v_late    constant interval := (select s.late_passport_window from imaging.settings s);
  v_hits    imaging.hit[];
  v_earning uuid[];
begin
  -- Asked again under the lock: an earlier route, even of this batch, may have completed the request.
  select array_agg(h), array_agg(r.request_id) filter (where imaging.limits_with(false, r, p_route) = '{}')
  into v_hits, v_earning
  from unnest(p_hits) h
  join imaging.request r using (request_id)
  where imaging.takes_routes(r, v_late) and r.ends_at >= p_route.begins_at;

  with cut as materialized (
    select s.*, imaging.area_km2(s.original) as original_km2
    from imaging.subtract(p_route.footprint, v_hits, v_earning) s),
  result as materialized (
    select c.*, r.match_count + 1 as match_no, r.remaining_km2 as before_km2,
           imaging.limits_with(false, r, p_route) as refused_for, imaging.limits_with(null, r, p_route) as unchecked,
           imaging.remaining_after(r, case
             when c.applied is null then 0 when c.applied = c.original then c.original_km2 else imaging.area_km2(c.applied)
           end, c.piece_change) as after_km2
    from cut c
    join imaging.request r using (request_id)),
  credited as (
    update imaging.request r
    set remaining_km2 = x.after_km2, piece_count = r.piece_count + x.piece_change, status = imaging.status_of(r, x.after_km2),
        match_count = x.match_no, last_matched_at = core.now()
    from result x
    where r.request_id = x.request_id)
  insert into imaging.request_route_match (
    route_id, request_id, match_no, refused_for, unchecked, original_km2, applied_km2, original_intersection, applied_intersection)
  select p_route.route_id, x.request_id, x.match_no, x.refused_for, x.unchecked, x.original_km2, x.before_km2 - x.after_km2,
         x.original, x.applied
  from result x;
end $$;
comment on function imaging.credit is 'Matches one route to all the locked requests that it hits.';

create type imaging.route_outcome as enum ('APPLIED', 'DUPLICATE', 'CONFLICT');
comment on type imaging.route_outcome is
  'APPLIED: new. DUPLICATE: seen before. CONFLICT: the id was seen with other content. The last two change nothing.';

-- PostGIS declares costs that set off JIT, and a plan made while the tables were small must not scan them later.
create or replace function imaging.match_routes(p_routes imaging.route[]) returns imaging.route_outcome[]
language plpgsql set search_path from current set jit = off set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_hashjoin = off set enable_mergejoin = off as $$
declare
  v_late constant interval := (select s.late_passport_window from imaging.settings s);
  v_new      bigint[];
  v_work     record;
  v_requests uuid[];
begin
  with first_of_id as (
    select distinct on (n.route_id) n.route_id, n.ordinality as item
    from unnest(p_routes) with ordinality n
    order by n.route_id, n.ordinality),
  stored as (
    insert into imaging.route select (x.route).* from (
      select p_routes[f.item] as route from first_of_id f order by f.route_id) x
    on conflict do nothing
    returning route_id)
  select array_agg(f.item) into v_new from first_of_id f where f.route_id in (select s.route_id from stored s);

  for v_work in
    with hit as materialized (
      select n.ordinality as item, h.request_id, h.tile_no
      from unnest(p_routes) with ordinality n
      cross join imaging.hits_of(n.footprint) h
      join imaging.request r using (request_id)
      where n.ordinality = any (v_new)
        and r.begins_at <= n.ends_at and r.ends_at >= n.begins_at and imaging.takes_routes(r, v_late)),
    locked as materialized (
      select array(
        select r.request_id from imaging.request r where r.request_id = any (array(select distinct h.request_id from hit h))
        order by r.request_id for no key update) as request_ids)
    select h.item, array_agg(row(h.request_id, h.tile_no)::imaging.hit) as hits,
           case when row_number() over (order by h.item) = 1 then (select l.request_ids from locked l) end as locked
    from hit h
    group by h.item
    order by h.item
  loop
    v_requests := coalesce(v_work.locked, v_requests);
    perform imaging.credit(p_routes[v_work.item], v_work.hits);
  end loop;
  perform imaging.announce(v_requests);

  return array(
    select case
      when n.ordinality = any (v_new) then 'APPLIED'
      when (select to_jsonb(r) - '{received_at,retracted_at}'::text[] from imaging.route r where r.route_id = n.route_id)
        = to_jsonb(n) - '{received_at,retracted_at,ordinality}'::text[] then 'DUPLICATE'
      else 'CONFLICT'
    end::imaging.route_outcome
    from unnest(p_routes) with ordinality n
    order by n.ordinality);
end $$;
comment on function imaging.match_routes is
  'Stores routes, locks every request that the new ones hit, credits them in order, and announces the requests that end.';

revoke all on all routines in schema imaging from public;

commit;
