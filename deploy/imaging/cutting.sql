-- Taking footprints off what remains of requests. An area is stored as tiles, and what remains of each tile as pieces,
-- so a route costs only as much as the pieces under it.
--
-- A pod keeps query plans that were made while the tables were small. A join in such a plan may read a table whole, so
-- here and in matching each row is looked up in a lateral subquery, which `offset 0` keeps from becoming a join, and
-- is changed by its ctid.
begin;
call imaging.find_postgis();

comment on type imaging.hit is 'A route, in its turn, meets tiles of a request, and is or is not fit to earn from it.';

create or replace function imaging.route_by_id(p_route_id text) returns setof imaging.route
language sql stable rows 1
begin atomic
  select * from imaging.route r where r.route_id = p_route_id offset 0;
end;

create or replace function imaging.cut_tiles(p_hits imaging.hit[])
returns table (turn integer, route_id text, request_id uuid, original geometry, applied geometry, piece_change integer)
language plpgsql rows 10 set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with tile as materialized (
    select h.turn, h.route_id, h.request_id, h.earns, t.tile_no, route.footprint, t.shape,
           imaging.overlap(route.footprint, t.shape) as original
    from unnest(p_hits) h, imaging.route_by_id(h.route_id) route, lateral (
      select * from imaging.area_tile t where t.request_id = h.request_id and t.tile_no = h.tile_nos[1] offset 0) t),
  -- A piece that is still its whole tile needs no second intersection.
  piece as materialized (
    select p.place, t.turn, t.route_id, t.request_id, t.tile_no, p.shape, t.footprint,
           case when p.shape = t.shape then t.original else imaging.overlap(t.footprint, p.shape) end as applied
    from tile t, lateral (
      select p.ctid as place, p.shape from imaging.remaining_piece p
      where p.request_id = t.request_id and p.tile_no = t.tile_no
        and t.footprint && p.shape and (p.shape = t.shape or st_intersects(t.footprint, p.shape))
      offset 0) p
    where t.earns),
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
  'Takes footprints off what remains of tiles, given one tile a hit and one hit a tile. Returns a row for each tile '
  'and for each piece.';

create or replace function imaging.in_layers(p_hits imaging.hit[]) returns setof imaging.hit[]
language sql immutable
begin atomic
  select array_agg(row(t.turn, t.route_id, t.request_id, array[t.tile_no], t.earns)::imaging.hit order by t.turn)
  from (
    select h.*, row_number() over (partition by h.request_id, h.tile_no order by h.turn) as layer
    from (select h.turn, h.route_id, h.request_id, h.earns, unnest(h.tile_nos) as tile_no from unnest(p_hits) h) h) t
  group by t.layer
  order by t.layer;
end;
comment on function imaging.in_layers is
  'Only routes that share a tile must be cut one after another. Layer n holds the nth route of each tile.';

create or replace function imaging.remaining_after(
  p_request imaging.request, p_applied_km2 double precision, p_piece_change integer) returns double precision
language sql immutable
return case
  when (p_request).piece_count + p_piece_change = 0 then 0
  else greatest((p_request).remaining_km2 - p_applied_km2, 1e-9)
end;
comment on function imaging.remaining_after is
  'Zero only when no piece is left, so that a rounding error in the sum of areas cannot complete a request.';

create or replace function imaging.cut_requests(p_hits imaging.hit[])
returns table (
  route_id text, request_id uuid, place integer, original geometry, applied geometry, original_km2 double precision,
  km2_before double precision, km2_after double precision, pieces_after integer,
  request imaging.request, request_ctid tid)
language plpgsql set search_path from current as $$
#variable_conflict use_column
begin
  return query
  with cut as materialized (
    select c.turn, min(c.route_id) as route_id, c.request_id, sum(c.piece_change) as piece_change,
           st_collectionextract(st_collect(c.original), 3) as original,
           st_collectionextract(st_collect(c.applied), 3) as applied
    from imaging.in_layers(p_hits) layer (hits), imaging.cut_tiles(layer.hits) c
    group by c.request_id, c.turn),
  running as (
    select c.turn, c.route_id, c.request_id, c.original, c.applied, original.km2 as original_km2,
           (row_number() over w)::integer as place, (sum(c.piece_change) over w)::integer as piece_change,
           sum(case when c.applied = c.original then original.km2
                    else (select m.km2 from imaging.measure(c.applied) m) end) over w as applied_km2
    from cut c, imaging.measure(c.original) original
    window w as (partition by c.request_id order by c.turn rows unbounded preceding))
  select c.route_id, c.request_id, c.place, c.original, c.applied, c.original_km2,
         lag(imaging.remaining_after(r.whole, c.applied_km2, c.piece_change), 1, r.remaining_km2)
           over (partition by c.request_id order by c.turn),
         imaging.remaining_after(r.whole, c.applied_km2, c.piece_change), r.piece_count + c.piece_change,
         r.whole, r.ctid
  from running c, lateral (
    select r as whole, r.ctid, r.remaining_km2, r.piece_count from imaging.request r where r.request_id = c.request_id
    offset 0) r;
end $$;
comment on function imaging.cut_requests is
  'Takes footprints off what remains of locked requests, each in its turn. Returns a row for each hit, with what was '
  'left before and after it. The caller stores the last of each request in imaging.request.';

revoke all on all routines in schema imaging from public;

commit;
