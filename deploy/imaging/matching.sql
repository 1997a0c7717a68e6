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
      (greatest((p_route).resolution_range, (p_route).resolution_azimuth) <= (p_request).resolution)
        then 'resolution' end,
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

create type imaging.hit as (route_id text collate "C", request_id uuid, tile_no integer, earns boolean);
comment on type imaging.hit is 'A route meets a tile of a request, and is or is not fit to earn from it.';

create or replace function imaging.subtract(p_hits imaging.hit[])
returns table (route_id text, request_id uuid, original geometry, applied geometry, piece_change integer)
language plpgsql rows 10 set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with tile as materialized (
    select h.*, route.footprint, t.shape, imaging.overlap(route.footprint, t.shape) as original
    from unnest(p_hits) h
    join imaging.route route using (route_id)
    join imaging.area_tile t using (request_id, tile_no)),
  piece as materialized (
    select p.ctid as place, t.route_id, p.request_id, p.tile_no, p.shape, t.footprint,
           case when p.shape = t.shape then t.original else imaging.overlap(t.footprint, p.shape) end as applied
    from tile t
    join imaging.remaining_piece p using (request_id, tile_no)
    where t.earns and (p.shape = t.shape or st_intersects(t.footprint, p.shape))),
  gone as (
    delete from imaging.remaining_piece p
    where p.ctid = any (array(select cut.place from piece cut where not st_isempty(cut.applied)))),
  left_over as (
    insert into imaging.remaining_piece (request_id, tile_no, shape)
    select p.request_id, p.tile_no, rest.shape
    from piece p, imaging.tiles_of(st_difference(p.shape, p.footprint)) rest
    where not st_isempty(p.applied) and not p.applied = p.shape
    returning request_id)
  select min(c.route_id), c.request_id, st_collectionextract(st_collect(c.original), 3),
         st_collectionextract(st_collect(c.applied), 3), sum(c.change)::integer
  from (
    select t.route_id, t.request_id, case when not st_isempty(t.original) then t.original end, null::geometry, 0
    from tile t
    union all
    select null, p.request_id, null, p.applied, -1 from piece p where not st_isempty(p.applied)
    union all
    select null, l.request_id, null, null, 1 from left_over l) c (route_id, request_id, original, applied, change)
  group by c.request_id;
end $$;
comment on function imaging.subtract is
  'Takes footprints off what remains of locked requests, given at most one route a request. Returns a row for each.';

-- While a piece remains, so does a square metre's thousandth: only geometry completes a request, never arithmetic.
create or replace function imaging.remaining_after(
  p_request imaging.request, p_applied_km2 double precision, p_piece_change integer) returns double precision
language sql immutable
return case
  when (p_request).piece_count + p_piece_change = 0 then 0
  else greatest((p_request).remaining_km2 - p_applied_km2, 1e-9)
end;

create or replace function imaging.credit(p_hits imaging.hit[]) returns void
language plpgsql set search_path from current as $$
declare
  v_late constant interval := (select s.late_passport_window from imaging.settings s);
  -- Asked again under the lock: an earlier route, even of this batch, may have completed the request.
  v_hits constant imaging.hit[] := array(
    select h
    from unnest(p_hits) h
    join imaging.request r using (request_id)
    join imaging.route route using (route_id)
    where imaging.takes_routes(r, v_late) and r.ends_at >= route.begins_at);
begin
  with cut as materialized (
    select s.*, original.km2 as original_km2,
           case when s.applied = s.original then original.km2
                else (select m.km2 from imaging.measure(s.applied) m) end as km2
    from imaging.subtract(v_hits) s, imaging.measure(s.original) original),
  credited as (
    update imaging.request r
    set remaining_km2 = imaging.remaining_after(r, c.km2, c.piece_change),
        status = imaging.status_of(r, imaging.remaining_after(r, c.km2, c.piece_change)),
        piece_count = r.piece_count + c.piece_change, match_count = r.match_count + 1, last_matched_at = core.now()
    from cut c
    join imaging.request before using (request_id)
    join imaging.route route using (route_id)
    where r.request_id = c.request_id
    returning c.route_id, r.request_id, r.match_count, imaging.limits_with(false, r, route) as refused_for,
              imaging.limits_with(null, r, route) as unchecked, c.original_km2,
              before.remaining_km2 - r.remaining_km2 as applied_km2, c.original, c.applied)
  insert into imaging.request_route_match (
    route_id, request_id, match_no, refused_for, unchecked, original_km2, applied_km2,
    original_intersection, applied_intersection)
  table credited;
end $$;
comment on function imaging.credit is 'Records a round of matches: any number of locked requests, with one route each.';

create type imaging.route_outcome as enum ('APPLIED', 'DUPLICATE', 'CONFLICT');
comment on type imaging.route_outcome is
  'APPLIED: new. DUPLICATE: seen before. CONFLICT: the id was seen with other content. The last two change nothing.';

-- PostGIS declares costs that set off JIT, and a plan made while the tables were small must not scan them later.
create or replace function imaging.match_routes(p_routes imaging.route[]) returns imaging.route_outcome[]
language plpgsql set search_path from current set jit = off set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_hashjoin = off set enable_mergejoin = off set enable_hashagg = off
set enable_bitmapscan = off as $$
declare
  v_late constant interval := (select s.late_passport_window from imaging.settings s);
  v_new      bigint[];
  v_new_ids  text[];
  v_round    record;
  v_requests uuid[];
begin
  perform core.commit_durably();

  with first_of_id as (
    select distinct on (n.route_id) n.* from unnest(p_routes) with ordinality n order by n.route_id, n.ordinality),
  stored as (
    insert into imaging.route
    select f.route_id, f.spacecraft_id, f.footprint, f.begins_at, f.ends_at, f.survey_type, f.polarisation,
           f.interferometry, f.resolution_range, f.resolution_azimuth, f.roll_angle, f.sun_angle, f.cloud_cover,
           f.received_at
    from first_of_id f
    order by f.route_id
    on conflict do nothing
    returning route_id)
  select array_agg(f.ordinality), array_agg(f.route_id order by f.ordinality) into v_new, v_new_ids
  from first_of_id f
  where (f.route_id in (select s.route_id from stored s)) is true;

  -- Round n holds the nth route of each request, so a batch takes as many rounds as its busiest request has routes.
  for v_round in
    with hit as materialized (
      select n.item,
             row(route.route_id, r.request_id, t.tile_no, imaging.limits_with(false, r, route) = '{}')::imaging.hit
      from unnest(v_new_ids) with ordinality n (route_id, item)
      join imaging.route route using (route_id)
      cross join lateral (
        -- In parts, because the box around a long slanted strip holds far more than the strip.
        select distinct tile.request_id, tile.tile_no
        from (select st_subdivide(route.footprint, 128) as shape) part
        join imaging.area_tile tile on st_intersects(part.shape, tile.shape)) t
      join imaging.request r using (request_id)
      where r.begins_at <= route.ends_at and r.ends_at >= route.begins_at and imaging.takes_routes(r, v_late))
    select array_agg(h.hit order by h.item) as hits, array_agg((h.hit).request_id) as request_ids
    from (
      select h.*, dense_rank() over (partition by (h.hit).request_id order by h.item) as round from hit h (item, hit)) h
    group by h.round
    order by h.round
  loop
    -- The first round has every request of the batch.
    v_requests := coalesce(v_requests, imaging.lock_requests(v_round.request_ids));
    perform imaging.credit(v_round.hits);
  end loop;
  perform imaging.announce(v_requests);

  return array(
    select case
      when n.ordinality = any (v_new) then 'APPLIED'
      when (select to_jsonb(r) - '{received_at,retracted_at}'::text[]
            from imaging.route r where r.route_id = n.route_id)
        = to_jsonb(n) - '{received_at,retracted_at,ordinality}'::text[] then 'DUPLICATE'
      else 'CONFLICT'
    end::imaging.route_outcome
    from unnest(p_routes) with ordinality n
    order by n.ordinality);
end $$;
comment on function imaging.match_routes is
  'Stores routes, locks the requests that the new ones hit, credits them in order, and announces those that end.';

revoke all on all routines in schema imaging from public;

commit;
