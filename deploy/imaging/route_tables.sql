begin;
call imaging.find_postgis();

create table imaging.route (
  route_id           text collate "C" primary key,
  spacecraft_id      text,
  footprint          geometry(MultiPolygon, 4326) not null,
  begins_at          timestamptz not null,
  ends_at            timestamptz not null,
  survey_type        imaging.survey_type not null,
  polarisation       text[],
  interferometry     boolean,
  resolution_range   double precision,
  resolution_azimuth double precision,
  roll_angle         double precision,
  sun_angle          double precision,
  cloud_cover        double precision,
  received_at        timestamptz not null,
  retracted_at       timestamptz,
  constraint route_does_not_end_before_it_begins check (ends_at >= begins_at)
) with (toast_tuple_target = 8160);
alter table imaging.route alter footprint set storage external;
comment on table imaging.route is 'Every route passport, matched or not, so that a redelivery changes nothing.';

create table imaging.request_route_match (
  route_id              text collate "C" not null references imaging.route,
  request_id            uuid not null references imaging.request,
  match_no              integer not null,
  refused_for           text[] not null,
  unchecked             text[] not null,
  retracted             boolean not null default false,
  counts                boolean not null generated always as (refused_for = '{}' and not retracted) stored,
  original_km2          double precision not null,
  applied_km2           double precision not null,
  original_intersection geometry,
  applied_intersection  geometry,
  primary key (route_id, request_id),
  unique (request_id, match_no),
  constraint refused_route_earns_nothing check (applied_km2 >= 0 and (refused_for = '{}' or applied_km2 = 0))
) with (toast_tuple_target = 8160);
comment on table imaging.request_route_match is
  'Each route that met a request in space and time, and what it earned. Never pruned. See imaging.matches.';
comment on column imaging.request_route_match.match_no is 'The order in which the request met its routes, from 1.';
comment on column imaging.request_route_match.refused_for is 'The limits that the route fails.';
comment on column imaging.request_route_match.unchecked is 'The limits for which its passport has no value.';
comment on column imaging.request_route_match.original_intersection is
  'Footprint and area, tile by tile; null if they only touch.';
comment on column imaging.request_route_match.applied_intersection is
  'The part of that which was new; null if none was.';

grant select on imaging.route, imaging.request_route_match to tgu_reader;

commit;
