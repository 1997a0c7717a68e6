-- What the order desk reads.
begin;
call imaging.find_postgis();

drop view imaging.progress, imaging.matches, imaging.history;
drop function imaging.awaiting_km2;

create or replace view imaging.progress as
select r.request_id, r.status, r.area_km2, r.covered_percent, r.coverage_required_percent, r.remaining_km2,
       r.name, r.survey_type, r.begins_at, r.ends_at, r.match_count, r.last_matched_at,
       array(
         select distinct limit_name
         from imaging.request_route_match m, unnest(m.unchecked) limit_name
         where m.request_id = r.request_id and m.counts
         order by limit_name) as unchecked_limits,
       (select coalesce(jsonb_object_agg(refused.reason, refused.routes), '{}')
        from (
          select reason, count(*) as routes
          from imaging.request_route_match m, unnest(m.refused_for) reason
          where m.request_id = r.request_id
          group by reason) refused) as refusals
from imaging.request r;
comment on view imaging.progress is 'How far each request has come, and why no further.';
comment on column imaging.progress.unchecked_limits is
  'Limits that some route was credited without, its passport being silent.';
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
         when m.applied_km2 > 0 then 'CREDITED' else 'NOTHING_NEW'
       end as outcome,
       m.refused_for, m.unchecked, m.original_km2, m.applied_km2, 100 * m.applied_km2 / r.area_km2 as gained_percent
from imaging.request_route_match m
join imaging.route route using (route_id)
join imaging.request r using (request_id);
comment on view imaging.matches is 'Each route that met a request, and what it earned.';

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
where r.status <= 'ACTIVE' and not exists (select from imaging.area_tile t where t.request_id = r.request_id);
comment on view imaging.invariant_breaches is 'Empty on a healthy database. It reads every request and match.';

grant select on imaging.progress, imaging.remaining_area, imaging.matches, imaging.invariant_breaches to tgu_reader;

commit;
