-- Crediting routes to requests.
begin;
call imaging.find_postgis();

drop function imaging.credit_until_complete, imaging.in_rounds, imaging.credit, imaging.lock_hits,
  imaging.check_hit, imaging.is_in_window;
comment on function imaging.km2_at_most is null;

create or replace function imaging.limits_with(p_verdict boolean, p_request imaging.request, p_route imaging.route)
returns text[]
language sql immutable
return case
  when (p_request).survey_type <> (p_route).survey_type then
    case when p_verdict is false then array['survey_type'] else '{}' end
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

-- In parts, because the box around a long slanted strip holds far more than the strip.
create or replace function imaging.tiles_met(p_footprint geometry) returns table (request_id uuid, tile_nos integer[])
language sql stable
begin atomic
  select tile.request_id, array_agg(distinct tile.tile_no)
  from (select st_subdivide(p_footprint, 128) as shape) part
  join imaging.area_tile tile on st_intersects(part.shape, tile.shape)
  group by tile.request_id;
end;
comment on function imaging.tiles_met is 'The requests that a footprint meets, each with the tiles that it meets.';

comment on type imaging.hit is 'A route, in its turn, meets tiles of a request, and is or is not fit to earn from it.';

create or replace function imaging.cut_tiles(p_hits imaging.hit[])
returns table (turn integer, route_id text, request_id uuid, original geometry, applied geometry, piece_change integer)
language plpgsql rows 10 set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with tile as materialized (
    select h.turn, h.route_id, h.request_id, h.earns, t.tile_no, route.footprint, t.shape,
           imaging.overlap(route.footprint, t.shape) as original
    from unnest(p_hits) h
    join imaging.route route using (route_id)
    join imaging.area_tile t on t.request_id = h.request_id and t.tile_no = any (h.tile_nos)),
  piece as materialized (
    select p.ctid as place, t.turn, t.route_id, p.request_id, p.tile_no, p.shape, t.footprint,
           case when p.shape = t.shape then t.original else imaging.overlap(t.footprint, p.shape) end as applied
    from tile t
    join imaging.remaining_piece p using (request_id, tile_no)
    where t.earns and t.footprint && p.shape and (p.shape = t.shape or st_intersects(t.footprint, p.shape))),
  cut as materialized (
    select p.place, p.turn, p.route_id, p.request_id, p.tile_no, p.applied,
           case when p.applied = p.shape then '{}'
                else array(select rest.shape from imaging.tiles_of(st_difference(p.shape, p.footprint)) rest)
           end as rest
    from piece p
    where not st_isempty(p.applied)),
  gone as (
    delete from imaging.remaining_piece p where p.ctid = any (array(select c.place from cut c))),
  left_over as (
    insert into imaging.remaining_piece (request_id, tile_no, shape)
    select c.request_id, c.tile_no, unnest(c.rest) from cut c)
  select t.turn, t.route_id, t.request_id, case when not st_isempty(t.original) then t.original end, null::geometry, 0
  from tile t
  union all
  select c.turn, c.route_id, c.request_id, null, c.applied, cardinality(c.rest) - 1 from cut c;
end $$;
comment on function imaging.cut_tiles is
  'Takes footprints off what remains of tiles, given at most one route a tile. Returns a row a tile and a row a piece.';

-- Only routes that share a tile need wait for each other: pass n takes the nth route of each tile.
create or replace function imaging.subtract(p_hits imaging.hit[])
returns table (turn integer, route_id text, request_id uuid, original geometry, applied geometry, piece_change integer)
language plpgsql rows 10 set search_path from current as $$
#variable_conflict use_column
begin
  return query
  select c.turn, min(c.route_id), c.request_id, st_collectionextract(st_collect(c.original), 3),
         st_collectionextract(st_collect(c.applied), 3), sum(c.piece_change)::integer
  from (
    select array_agg(row(t.turn, t.route_id, t.request_id, array[t.tile_no], t.earns)::imaging.hit order by t.turn)
    from (
      select h.*, row_number() over (partition by h.request_id, h.tile_no order by h.turn) as pass
      from (select h.turn, h.route_id, h.request_id, h.earns, unnest(h.tile_nos) as tile_no from unnest(p_hits) h) h) t
    group by t.pass
    order by t.pass) pass (hits),
  imaging.cut_tiles(pass.hits) c
  group by c.request_id, c.turn;
end $$;
comment on function imaging.subtract is
  'Takes footprints off what remains of locked requests, each in its turn. Returns a row for each hit.';

-- While a piece remains, so does a square metre's thousandth: only geometry completes a request, never arithmetic.
create or replace function imaging.remaining_after(
  p_request imaging.request, p_applied_km2 double precision, p_piece_change integer) returns double precision
language sql immutable
return case
  when (p_request).piece_count + p_piece_change = 0 then 0
  else greatest((p_request).remaining_km2 - p_applied_km2, 1e-9)
end;

create or replace function imaging.credit(p_hits imaging.hit[]) returns uuid[]
language plpgsql set search_path from current as $$
declare
  v_ended uuid[];
begin
  with cut as materialized (
    select s.*, original.km2 as original_km2,
           case when s.applied = s.original then original.km2
                else (select m.km2 from imaging.measure(s.applied) m) end as km2
    from imaging.subtract(p_hits) s, imaging.measure(s.original) original),
  running as (
    select c.*, row_number() over w as place, sum(c.km2) over w as km2_so_far,
           (sum(c.piece_change) over w)::integer as change_so_far
    from cut c
    window w as (partition by c.request_id order by c.turn rows unbounded preceding)),
  ledger as materialized (
    select c.route_id, c.request_id, c.original, c.applied, c.original_km2, r.match_count + c.place as match_no,
           imaging.limits_with(false, r, route) as refused_for, imaging.limits_with(null, r, route) as unchecked,
           r.remaining_km2 as opening_km2, r.piece_count + c.change_so_far as piece_count,
           imaging.remaining_after(r, c.km2_so_far, c.change_so_far) as remaining_km2
    from running c
    join imaging.request r using (request_id)
    join imaging.route route using (route_id)
    -- Dropping slivers can take the last piece sooner than areas foretell.
    where r.piece_count + c.change_so_far - c.piece_change > 0),
  credited as (
    update imaging.request r
    set remaining_km2 = l.remaining_km2, status = imaging.status_of(r, l.remaining_km2), piece_count = l.piece_count,
        match_count = l.match_no, last_matched_at = core.now()
    from (
      select distinct on (l.request_id) l.request_id, l.remaining_km2, l.piece_count, l.match_no
      from ledger l
      order by l.request_id, l.match_no desc) l
    where r.request_id = l.request_id
    returning r.request_id, r.status),
  recorded as (
    insert into imaging.request_route_match (
      route_id, request_id, match_no, refused_for, unchecked, original_km2, applied_km2,
      original_intersection, applied_intersection)
    select l.route_id, l.request_id, l.match_no, l.refused_for, l.unchecked, l.original_km2,
           lag(l.remaining_km2, 1, l.opening_km2) over w - l.remaining_km2, l.original, l.applied
    from ledger l
    window w as (partition by l.request_id order by l.match_no))
  select array_agg(c.request_id) into v_ended from credited c where c.status >= 'EXPIRED';
  return v_ended;
end $$;
comment on function imaging.credit is
  'Records matches on locked requests, and returns those now ended. Only the last route of each may complete it.';

-- No square degree is larger than this at the shape's latitude nearest the equator.
create or replace function imaging.km2_at_most(p_shape geometry) returns double precision
language sql immutable
return 12500 * st_area(p_shape) * cosd(greatest(st_ymin(p_shape), -st_ymax(p_shape), 0));

comment on type imaging.route_outcome is
  'APPLIED: new. DUPLICATE: seen before. CONFLICT: the id was seen with other content. The last two change nothing.';

-- PostGIS declares costs that set off JIT, and a plan made while the tables were small must not scan them later.
create or replace function imaging.match_routes(p_routes imaging.route[]) returns imaging.route_outcome[]
language plpgsql set search_path from current set jit = off set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_hashjoin = off set enable_mergejoin = off set enable_hashagg = off
set enable_bitmapscan = off as $$
declare
  v_late     constant interval := (select s.late_passport_window from imaging.settings s);
  v_new      bigint[];
  v_new_ids  text[];
  v_round    record;
  v_ended    uuid[];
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

  -- A completed request takes no more. So the first round holds each request's routes up to the first that might
  -- complete it, and each later round holds one more.
  for v_round in
    with met as materialized (
      select n.turn::integer, route.route_id, t.request_id, t.tile_nos
      from unnest(v_new_ids) with ordinality n (route_id, turn)
      join imaging.route route using (route_id)
      cross join imaging.tiles_met(route.footprint) t),
    locked as materialized (
      select m.*, r as request, imaging.limits_with(false, r, route) = '{}' as earns,
             imaging.km2_at_most(route.footprint) as most_km2
      from met m
      join imaging.route route using (route_id)
      join imaging.request r using (request_id)
      where r.begins_at <= route.ends_at and r.ends_at >= route.begins_at and imaging.takes_routes(r, v_late)
      order by r.request_id
      for no key update of r),
    bounded as (
      select l.*, sum(l.most_km2) filter (where l.earns) over (
        partition by l.request_id order by l.turn rows between unbounded preceding and 1 preceding) as most_km2_before
      from locked l),
    placed as (
      select row(b.turn, b.route_id, b.request_id, b.tile_nos, b.earns)::imaging.hit as hit, count(*) filter (
        where imaging.status_of(b.request, (b.request).remaining_km2 - b.most_km2_before) = 'COMPLETED'
      ) over (partition by b.request_id order by b.turn) as round
      from bounded b)
    select p.round, array_agg(p.hit) as hits
    from placed p
    group by p.round
    order by p.round
  loop
    v_ended := v_ended || imaging.credit(case when v_round.round = 0 then v_round.hits else array(
      select h from unnest(v_round.hits) h join imaging.request r using (request_id) where r.status <> 'COMPLETED'
    ) end);
  end loop;
  perform imaging.announce(v_ended);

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
