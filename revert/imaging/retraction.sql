begin;
call imaging.find_postgis();

drop function imaging.assess_route, imaging.follow_correction, imaging.lock_route;

create or replace function imaging.rework(p_request_id uuid) returns void
language plpgsql set search_path from current as $$
declare
  v_match  record;
  v_cut    record;
  v_before imaging.request;
  v_after  double precision;
begin
  with gone as (
    delete from imaging.remaining_piece p where p.request_id = p_request_id),
  whole as (
    insert into imaging.remaining_piece (request_id, tile_no, shape)
    select t.request_id, t.tile_no, t.shape from imaging.area_tile t where t.request_id = p_request_id
    returning 1)
  update imaging.request r set remaining_km2 = r.area_km2, piece_count = (select count(*) from whole)
  where r.request_id = p_request_id
  returning r.* into v_before;

  for v_match in
    select m.route_id, route.footprint
    from imaging.request_route_match m
    join imaging.route route using (route_id)
    where m.request_id = p_request_id and m.counts and m.original_intersection is not null
    order by m.match_no
  loop
    select * into v_cut
    from imaging.subtract(array(
      select row(1, v_match.route_id, p_request_id, array_agg(t.tile_no), true)::imaging.hit
      from imaging.area_tile t
      where t.request_id = p_request_id and st_intersects(v_match.footprint, t.shape)));
    v_after := imaging.remaining_after(v_before, imaging.area_km2(v_cut.applied), v_cut.piece_change);

    update imaging.request_route_match m
    set applied_km2 = v_before.remaining_km2 - v_after, applied_intersection = v_cut.applied
    where m.route_id = v_match.route_id and m.request_id = p_request_id;
    v_before.remaining_km2 := v_after;
    v_before.piece_count := v_before.piece_count + v_cut.piece_change;
  end loop;

  update imaging.request r set remaining_km2 = v_before.remaining_km2, piece_count = v_before.piece_count
  where r.request_id = p_request_id;
end $$;
comment on function imaging.rework(uuid) is
  'Works a locked request out again from the matches that count, in their order.';

create or replace function imaging.retract_route(route_id text, note text) returns integer
language plpgsql security definer set search_path from current set jit = off set enable_seqscan = off as $$
#variable_conflict use_variable
declare
  v_requests uuid[];
  v_reworked uuid[];
begin
  perform core.record_override('retract_route', coalesce(route_id, ''), note);
  update imaging.route r set retracted_at = coalesce(r.retracted_at, core.now()) where r.route_id = route_id;
  if not found then
    perform core.refuse('TG404', format('there is no route %s', route_id), 'See imaging.route.', 'route_id');
  end if;

  v_requests := imaging.lock_requests(array(
    select m.request_id from imaging.request_route_match m where m.route_id = route_id and not m.retracted));

  perform core.raise_flag('RETRACTED_ROUTE', r.request_id::text,
    format('The request was completed with %s km² from route %s, which has been retracted: %s',
      round(m.applied_km2::numeric, 3), route_id, note))
  from imaging.request_route_match m
  join imaging.request r on r.request_id = m.request_id
  where m.route_id = route_id and not m.retracted and m.applied_km2 > 0 and r.status = 'COMPLETED';

  -- A request that has ended for good keeps the figures that its customer was told.
  v_reworked := array(
    select r.request_id
    from imaging.request_route_match m
    join imaging.request r on r.request_id = m.request_id
    where m.route_id = route_id and m.counts and m.applied_intersection is not null
      and r.status <= 'EXPIRED' and not r.released);

  update imaging.request_route_match m
  set retracted = true,
      applied_km2 = case when m.request_id = any (v_reworked) then 0 else m.applied_km2 end,
      applied_intersection = case when m.request_id <> all (v_reworked) then m.applied_intersection end
  where m.route_id = route_id and not m.retracted;

  perform imaging.rework(id) from unnest(v_reworked) id;
  perform imaging.settle(v_requests);
  return cardinality(v_reworked);
end $$;
comment on function imaging.retract_route is
  'Withdraws a bad capture, flags completed requests that used it, and returns how many open ones it reworked.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.retract_route to tgu_operator;

commit;
