-- Routes that are corrected after they came, and matches that wait for a value.
begin;
call imaging.find_postgis();

alter table imaging.settings
  add assumed_limits text[] not null default '{}'
    constraint assumed_limits_are_names_of_limits check (
      assumed_limits <@ '{resolution,roll_angle,cloud_cover,polarisation,interferometry}'),
  add awaiting_values_after interval not null default '2 days'
    constraint awaiting_values_after_is_0_to_1_year check (awaiting_values_after between '0' and '1 year'),
  add route_retention interval
    constraint route_retention_is_1_day_to_100_years check (route_retention between '1 day' and '100 years');
comment on column imaging.settings.assumed_limits is
  'Limits that count as met when a passport has no value for them. The next tick credits the routes that waited.';
comment on column imaging.settings.awaiting_values_after is
  'How long a route may wait for a value before ops.attention shows it.';
comment on column imaging.settings.route_retention is
  'How long a route that met no request is kept for use_archive. Null means core.settings.retention.';

alter type imaging.passport add attribute edges text, add attribute revision integer,
  add attribute polarization text;

create type imaging.checked_hit as (
  turn integer, route_id text collate "C", request_id uuid, tile_nos integer[],
  route_version integer, failed text[], unchecked text[]);
comment on type imaging.checked_hit is
  'A route, in its turn, meets tiles of a request. This version of it fails these limits, and has no value for those.';

create sequence imaging.arrival_no;
comment on sequence imaging.arrival_no is
  'Tells which came first of a route and a request, even if the clock steps back. Rows of release 0.1.0 have 0.';

alter table imaging.route
  add edges             text constraint edges_are_geodesic_or_planar check (edges in ('geodesic', 'planar')),
  add revision          integer not null default 1,
  add version           integer not null default 1,
  add footprint_version integer not null default 1,
  add revised_at        timestamptz,
  add assessed_at       timestamptz,
  add arrival_no        bigint not null default 0,
  add kept              boolean not null default false;
alter table imaging.route alter arrival_no set default nextval('imaging.arrival_no');
create index route_by_place on imaging.route using gist (footprint);
create index route_to_prune on imaging.route (received_at) where not kept and arrival_no > 0;

comment on table imaging.route is 'The latest revision of each route. One that met no request is pruned in time.';
comment on column imaging.route.edges is 'How the footprint was read. Null if release 0.1.0 stored it.';
comment on column imaging.route.revision is 'The sender''s number for the passport.';
comment on column imaging.route.version is 'Goes up with each revision, assessment and retraction.';
comment on column imaging.route.footprint_version is 'The version that last changed the footprint.';
comment on column imaging.route.received_at is 'When its first passport came.';
comment on column imaging.route.assessed_at is 'When an operator last changed the values of this revision.';
comment on column imaging.route.kept is 'Pruning found that a request may need it, and will not look again.';

create table imaging.pruned_route (
  route_id text collate "C" primary key,
  revision integer not null
);
comment on table imaging.pruned_route is 'What is left of a pruned route, so that a redelivery still changes nothing.';

alter table imaging.request_route_match
  add awaited       text[] not null default '{}',
  add route_version integer not null default 1,
  add is_moot       boolean not null default false,
  add constraint waiting_route_earns_nothing check (awaited = '{}' or applied_km2 = 0);
create index match_awaiting on imaging.request_route_match using gin (awaited) with (fastupdate = off)
where awaited <> '{}' and not is_moot;
comment on column imaging.request_route_match.awaited is 'The unchecked limits that were not assumed to be met.';
comment on column imaging.request_route_match.counts is 'Neither refused nor retracted. It earns if it awaits nothing.';
comment on column imaging.request_route_match.is_moot is
  'It awaits a value, but its request has been released, so neither the tick nor ops.attention looks at it.';
comment on column imaging.request_route_match.route_version is 'The version of the route that was checked.';

grant select on imaging.pruned_route to tgu_reader;

commit;
