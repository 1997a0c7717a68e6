-- How requests stand, for those who take orders.
begin;
call imaging.find_postgis();

create or replace function imaging.awaiting_km2(p_request_id uuid) returns double precision
language plpgsql stable security definer set search_path from current set jit = off as $$
declare
  v_waiting constant geometry := (
    select st_union(m.original_intersection) from imaging.request_route_match m
    where m.request_id = p_request_id and m.awaited <> '{}');
begin
  return (
    select coalesce(sum(imaging.area_km2(imaging.overlap(v_waiting, p.shape))), 0)
    from imaging.remaining_piece p
    where p.request_id = p_request_id and st_intersects(v_waiting, p.shape));
end $$;
comment on function imaging.awaiting_km2 is
  'How much of what remains of a request lies under routes that await a value.';

create or replace view imaging.progress as
select r.request_id, r.status, r.area_km2, r.covered_percent, r.coverage_required_percent, r.remaining_km2,
       r.name, r.survey_type, r.begins_at, r.ends_at, r.match_count, r.last_matched_at,
       array(
         select distinct limit_name
         from imaging.request_route_match m, unnest(m.unchecked) limit_name
         where m.request_id = r.request_id and m.counts and m.awaited = '{}'
         order by limit_name) as unchecked_limits,
       (select coalesce(jsonb_object_agg(refused.reason, refused.routes), '{}')
        from (
          select reason, count(*) as routes
          from imaging.request_route_match m, unnest(m.refused_for) reason
          where m.request_id = r.request_id
          group by reason) refused) as refusals,
       case
         when exists (select from imaging.request_route_match m where m.request_id = r.request_id and m.awaited <> '{}')
         then round(1e8 * imaging.awaiting_km2(r.request_id) / r.area_km2) / 1e6 else 0
       end as awaiting_percent,
       r.customer, r.reference,
       (select min(o.start_time) from imaging.opportunity o where o.request_id = r.request_id) as next_opportunity
from imaging.request r;
comment on column imaging.progress.next_opportunity is
  'When its first row in imaging.opportunity starts. ops.outlook has the first that can still be tasked.';
comment on view imaging.progress is 'How far each request has come, and why no further.';
comment on column imaging.progress.unchecked_limits is
  'Limits that were assumed to be met, for a route whose passport has no value.';
comment on column imaging.progress.awaiting_percent is
  'What the routes that are AWAITING_VALUES would add to covered_percent.';
comment on column imaging.progress.refusals is 'How many routes failed each limit.';

create or replace view imaging.remaining_area as
select r.request_id,
       (select st_multi(st_union(p.shape)) from imaging.remaining_piece p where p.request_id = r.request_id)
         ::geometry(MultiPolygon, 4326) as area
from imaging.request r;
comment on view imaging.remaining_area is
  'What is still to be imaged of each request, as one shape; null if nothing is.';

create or replace view imaging.matches as
select m.request_id, m.match_no, m.route_id, route.spacecraft_id, route.begins_at, route.ends_at,
       route.received_at as matched_at,
       case
         when m.retracted then 'RETRACTED' when not m.counts then 'REFUSED'
         when m.awaited <> '{}' then 'AWAITING_VALUES'
         when m.applied_km2 > 0 then 'CREDITED' else 'NOTHING_NEW'
       end as outcome,
       m.refused_for, m.unchecked, m.original_km2, m.applied_km2, 100 * m.applied_km2 / r.area_km2 as gained_percent,
       m.awaited, route.revision,
       case when m.refused_for = '{}' then '{}'
            else coalesce(imaging.explain_refusal(r, route, m.refused_for), '{}') end as failed_limits
from imaging.request_route_match m
join imaging.route route using (route_id)
join imaging.request r using (request_id);
comment on view imaging.matches is 'Each route that met a request, and what it earned.';
comment on column imaging.matches.awaited is 'The limits whose values it waits for.';
comment on column imaging.matches.failed_limits is 'For each limit in refused_for, the route''s value and the limit.';

create or replace view imaging.history as
select s.request_id, s.change_no, s.changed_at,
       lag(s.status) over (partition by s.request_id order by s.change_no) as from_status, s.status as to_status,
       s.covered_percent, s.cause, s.actor, s.event_id,
       case when s.event_id is not null then s.events_sent end as sequence
from imaging.status_change s;
comment on view imaging.history is 'Each change of a request''s status, with its cause.';
comment on column imaging.history.sequence is 'The number of the event that told the customer; null if none did.';

create or replace view imaging.invariant_breaches (invariant, subject, detail) as
select 'an ended request has its event', r.request_id::text,
       format('%s, with EXPIRED event %L and COMPLETED event %L', r.status, r.expired_event_id, r.completed_event_id)
from imaging.request r
where (r.status = 'COMPLETED') <> (r.completed_event_id is not null)
  or (r.status = 'EXPIRED' and r.expired_event_id is null)
  or (r.status < 'EXPIRED' and r.expired_event_id is not null)
union all
select 'completed means covered', r.request_id::text,
       format('%s at %s%% of a required %s%%', r.status, r.covered_percent, r.coverage_required_percent)
from imaging.request r
where case
  when r.status = 'COMPLETED' then r.covered_percent < r.coverage_required_percent - 1e-6
  when r.status <> 'DELETED' then r.covered_percent > r.coverage_required_percent + 1e-6 or r.remaining_km2 = 0
end
union all
select 'credits add up', r.request_id::text,
       format('%s km² covered by %s matches, but %s km² credited by %s',
         r.area_km2 - r.remaining_km2, r.match_count, coalesce(m.km2, 0), coalesce(m.matches, 0))
from imaging.request r
left join (
  select m.request_id, sum(m.applied_km2) as km2, count(*) as matches from imaging.request_route_match m group by 1
) m using (request_id)
where abs(r.area_km2 - r.remaining_km2 - coalesce(m.km2, 0)) > 1e-9 * r.area_km2
  or r.match_count <> coalesce(m.matches, 0)
union all
select 'pieces are counted', r.request_id::text,
  format('%s pieces counted, but %s stored', r.piece_count, coalesce(p.pieces, 0))
from imaging.request r
left join (select p.request_id, count(*) as pieces from imaging.remaining_piece p group by 1) p using (request_id)
where r.piece_count <> coalesce(p.pieces, 0)
union all
select 'an open request has tiles', r.request_id::text,
  format('%s, but it has no tile for routes to find', r.status)
from imaging.request r
where r.status <= 'ACTIVE' and not exists (select from imaging.area_tile t where t.request_id = r.request_id)
union all
select 'history ends at the status', r.request_id::text, format('%s, but its history ends at %L', r.status, s.status)
from imaging.request r
left join (
  select distinct on (s.request_id) s.request_id, s.status from imaging.status_change s
  order by s.request_id desc, s.change_no desc) s using (request_id)
where r.status is distinct from s.status;
comment on view imaging.invariant_breaches is 'Empty on a healthy database. It reads every request and match.';

revoke all on all routines in schema imaging from public;
grant execute on function imaging.awaiting_km2 to tgu_reader;
grant select on imaging.progress, imaging.remaining_area, imaging.matches, imaging.history, imaging.invariant_breaches
to tgu_reader;

commit;
