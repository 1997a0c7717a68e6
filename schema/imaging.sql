-- Today's types and tables, for reading. `make schema` writes this file; sqitch deploys from deploy/.

create type imaging.checked_hit as (
  turn integer,
  route_id text collate "C",
  request_id uuid,
  tile_nos integer[],
  route_version integer,
  failed text[],
  unchecked text[]
);
comment on type imaging.checked_hit is
  'A route, in its turn, meets tiles of a request. This version of it fails these limits, and has no value for those.';

create type imaging.hit as (
  turn integer,
  route_id text collate "C",
  request_id uuid,
  tile_nos integer[],
  earns boolean
);
comment on type imaging.hit is
  'A route, in its turn, meets tiles of a request, and is or is not fit to earn from it.';

create type imaging.passport as (
  route_id text,
  footprint text,
  begins_at timestamp with time zone,
  ends_at timestamp with time zone,
  survey_type text,
  spacecraft_id text,
  polarisation text,
  interferometry boolean,
  resolution_range double precision,
  resolution_azimuth double precision,
  roll_angle double precision,
  sun_angle double precision,
  cloud_cover double precision,
  edges text,
  revision integer,
  polarization text
);
comment on type imaging.passport is
  'A route as it was sent, before any check.';

create type imaging.request_status as enum (
  'ACCEPTED',
  'ACTIVE',
  'EXPIRED',
  'COMPLETED',
  'DELETED'
);
comment on type imaging.request_status is
  'ACCEPTED before the window and ACTIVE within it (both are open), EXPIRED after it, COMPLETED once covered enough. Only a correction of a route or a change of the request moves it leftwards.';

create type imaging.route_outcome as enum (
  'APPLIED',
  'DUPLICATE',
  'CONFLICT'
);
comment on type imaging.route_outcome is
  'APPLIED: new, or a higher revision. DUPLICATE: seen before, or a lower revision. CONFLICT: this revision was seen with other content. The last two change nothing.';

create type imaging.survey_type as enum (
  'OPTICS',
  'RSA'
);
comment on type imaging.survey_type is
  'Optical, or synthetic-aperture radar.';

create table imaging.area_tile (
  request_id uuid not null,
  tile_no integer not null,
  shape geometry not null,
  constraint area_tile_pkey PRIMARY KEY (request_id, tile_no)
) with (toast_tuple_target=8160);
CREATE INDEX area_tile_shape_idx ON imaging.area_tile USING gist (shape);
comment on table imaging.area_tile is
  'The areas that routes are looked up in, cut into tiles of about 128 vertices.';

create table imaging.forecast (
  request_id uuid not null,
  made_at timestamp with time zone not null,
  limits_hash bigint not null,
  remaining_km2 double precision not null,
  known_until timestamp with time zone not null,
  unmeetable_since timestamp with time zone,
  constraint forecast_pkey PRIMARY KEY (request_id)
) with (fillfactor=50);
comment on table imaging.forecast is
  'What the opportunities of each open request were last worked out from.';
comment on column imaging.forecast.limits_hash is
  'Of the request''s window and limits. Another value voids it.';
comment on column imaging.forecast.known_until is
  'No opportunity before this is missing: the request''s end, the horizon, or the last of max_opportunities.';
comment on column imaging.forecast.unmeetable_since is
  'Since when the opportunities that are left cannot complete the request. Null if they can, or if that is not known.';

create table imaging.grid (
  generation integer not null,
  cell_size_degrees double precision not null,
  built_at timestamp with time zone not null default core.now()
);
CREATE UNIQUE INDEX grid_has_one_row ON imaging.grid USING btree ((true));
comment on table imaging.grid is
  'One row: the grid in force. Each rebuild makes a new generation.';

create table imaging.pruned_route (
  route_id text collate "C" not null,
  revision integer not null,
  constraint pruned_route_pkey PRIMARY KEY (route_id)
);
comment on table imaging.pruned_route is
  'What is left of a pruned route, so that a redelivery still changes nothing.';

create table imaging.remaining_piece (
  request_id uuid not null,
  tile_no integer not null,
  piece_no bigint not null generated always as identity,
  shape geometry not null,
  constraint remaining_piece_pkey PRIMARY KEY (request_id, tile_no, piece_no)
) with (toast_tuple_target=8160, autovacuum_vacuum_scale_factor=0.05);
comment on table imaging.remaining_piece is
  'What is left of each tile.';

create table imaging.request (
  request_id uuid not null,
  name text,
  status imaging.request_status not null default 'ACCEPTED'::imaging.request_status,
  begins_at timestamp with time zone not null,
  ends_at timestamp with time zone not null,
  survey_type imaging.survey_type not null,
  importance double precision not null,
  coverage_required_percent double precision not null,
  max_roll_angle double precision,
  resolution double precision,
  min_sun_angle double precision,
  max_cloud_cover double precision,
  polarisation text[],
  interferometry boolean not null,
  area_km2 double precision not null,
  remaining_km2 double precision not null,
  covered_percent double precision not null generated always as (
CASE
    WHEN remaining_km2 = 0::double precision THEN 100::double precision
    ELSE LEAST(round('100000000'::numeric::double precision * (1::double precision - remaining_km2 / area_km2)) / '1000000'::numeric::double precision, 99.999999::double precision)
END) stored,
  piece_count integer not null,
  match_count integer not null default 0,
  last_matched_at timestamp with time zone,
  created_at timestamp with time zone not null default core.now(),
  expired_at timestamp with time zone,
  expired_event_id uuid,
  completed_at timestamp with time zone,
  completed_event_id uuid,
  deleted_at timestamp with time zone,
  released boolean not null default false,
  fingerprint bytea not null,
  customer text,
  reference text,
  use_archive boolean not null default false,
  arrival_no bigint not null default nextval('imaging.arrival_no'::regclass),
  constraint request_pkey PRIMARY KEY (request_id),
  constraint covered_only_when_no_piece_remains CHECK ((remaining_km2 = 0::double precision) = (piece_count = 0)),
  constraint remainder_is_part_of_the_area CHECK (remaining_km2 >= 0::double precision AND remaining_km2 <= area_km2),
  constraint window_ends_after_it_begins CHECK (ends_at > begins_at)
) with (fillfactor=70);
CREATE INDEX request_by_customer ON imaging.request USING btree (customer, created_at, request_id) WHERE customer IS NOT NULL;
CREATE INDEX request_by_reference ON imaging.request USING btree (reference) WHERE reference IS NOT NULL;
CREATE INDEX request_by_status ON imaging.request USING btree (status, created_at, request_id);
CREATE INDEX request_live ON imaging.request USING btree (status, ends_at) WHERE NOT released;
CREATE INDEX request_newest ON imaging.request USING btree (created_at, request_id);
CREATE INDEX request_waiting ON imaging.request USING btree (begins_at) WHERE status = 'ACCEPTED'::imaging.request_status;
CREATE TRIGGER wake_forecasts AFTER INSERT OR UPDATE OF ends_at, coverage_required_percent, max_roll_angle, min_sun_angle, resolution ON imaging.request FOR EACH STATEMENT EXECUTE FUNCTION imaging.wake_forecasts();
comment on table imaging.request is
  'An order to image an area within a window. Never pruned. See imaging.progress.';
comment on column imaging.request.importance is
  'Its weight on the priority map. Matching ignores it.';
comment on column imaging.request.max_roll_angle is
  'Degrees off nadir, to either side. Like each limit, null if not stated.';
comment on column imaging.request.resolution is
  'The coarsest that will do, in metres.';
comment on column imaging.request.min_sun_angle is
  'The sun''s elevation, in degrees.';
comment on column imaging.request.max_cloud_cover is
  'Percent.';
comment on column imaging.request.polarisation is
  'The channels that a route must all have.';
comment on column imaging.request.covered_percent is
  'To six decimals, and 100 only when no piece remains.';
comment on column imaging.request.piece_count is
  'Its rows in imaging.remaining_piece.';
comment on column imaging.request.released is
  'It can earn no more, and its tiles and cells are gone.';
comment on column imaging.request.fingerprint is
  'A hash of what was first asked, which tells a repeat from a conflict.';
comment on column imaging.request.customer is
  'Who ordered it.';
comment on column imaging.request.reference is
  'The customer''s own name or number for the order.';
comment on column imaging.request.use_archive is
  'Routes that were stored before the request was created count too.';

create table imaging.request_area (
  request_id uuid not null,
  area geometry(MultiPolygon,4326) not null,
  constraint request_area_pkey PRIMARY KEY (request_id),
  constraint request_area_request_id_fkey FOREIGN KEY (request_id) REFERENCES imaging.request(request_id)
);
CREATE INDEX request_area_area_idx ON imaging.request_area USING gist (area);
comment on table imaging.request_area is
  'The area that was asked for: valid, and cut at the antimeridian.';

create table imaging.request_cell (
  request_id uuid not null,
  generation integer not null,
  cell_row integer not null,
  cell_column integer not null,
  coverage_percent double precision not null,
  constraint request_cell_pkey PRIMARY KEY (request_id, generation, cell_row, cell_column)
);
CREATE INDEX request_cell_by_place ON imaging.request_cell USING btree (generation, cell_row, cell_column);
comment on table imaging.request_cell is
  'Where live requests lie on the grid. Rows count from 90°S and columns from 180°W.';
comment on column imaging.request_cell.coverage_percent is
  'The share of the cell that the area takes up. It is not progress.';

create table imaging.request_recheck (
  request_id uuid not null,
  until_xid xid8,
  checked_at timestamp with time zone,
  constraint request_recheck_pkey PRIMARY KEY (request_id),
  constraint request_recheck_request_id_fkey FOREIGN KEY (request_id) REFERENCES imaging.request(request_id)
);
comment on table imaging.request_recheck is
  'Requests that were worked out again, and could not see the routes that other transactions were storing meanwhile.';
comment on column imaging.request_recheck.until_xid is
  'The tick rechecks until every earlier transaction has ended.';

create table imaging.request_route_match (
  route_id text collate "C" not null,
  request_id uuid not null,
  match_no integer not null,
  refused_for text[] not null,
  unchecked text[] not null,
  retracted boolean not null default false,
  counts boolean not null generated always as (refused_for = '{}'::text[] AND NOT retracted) stored,
  original_km2 double precision not null,
  applied_km2 double precision not null,
  original_intersection geometry,
  applied_intersection geometry,
  awaited text[] not null default '{}'::text[],
  route_version integer not null default 1,
  is_moot boolean not null default false,
  constraint request_route_match_pkey PRIMARY KEY (route_id, request_id),
  constraint refused_route_earns_nothing CHECK (applied_km2 >= 0::double precision AND (refused_for = '{}'::text[] OR applied_km2 = 0::double precision)),
  constraint request_route_match_request_id_fkey FOREIGN KEY (request_id) REFERENCES imaging.request(request_id),
  constraint request_route_match_request_id_match_no_key UNIQUE (request_id, match_no),
  constraint request_route_match_route_id_fkey FOREIGN KEY (route_id) REFERENCES imaging.route(route_id),
  constraint waiting_route_earns_nothing CHECK (awaited = '{}'::text[] OR applied_km2 = 0::double precision)
) with (toast_tuple_target=8160);
CREATE INDEX match_awaiting ON imaging.request_route_match USING gin (awaited) WITH (fastupdate=off) WHERE awaited <> '{}'::text[] AND NOT is_moot;
comment on table imaging.request_route_match is
  'Each route that met a request in space and time, and what it earned. Never pruned. See imaging.matches.';
comment on column imaging.request_route_match.match_no is
  'The order in which the request met its routes, from 1.';
comment on column imaging.request_route_match.refused_for is
  'The limits that the route fails.';
comment on column imaging.request_route_match.unchecked is
  'The limits for which its passport has no value.';
comment on column imaging.request_route_match.counts is
  'Neither refused nor retracted. It earns if it awaits nothing.';
comment on column imaging.request_route_match.original_intersection is
  'Footprint and area, tile by tile; null if they only touch.';
comment on column imaging.request_route_match.applied_intersection is
  'The part of that which was new; null if none was.';
comment on column imaging.request_route_match.awaited is
  'The unchecked limits that were not assumed to be met.';
comment on column imaging.request_route_match.route_version is
  'The version of the route that was checked.';
comment on column imaging.request_route_match.is_moot is
  'It awaits a value, but its request has been released, so neither the tick nor ops.attention looks at it.';

create table imaging.route (
  route_id text collate "C" not null,
  spacecraft_id text,
  footprint geometry(MultiPolygon,4326) not null,
  begins_at timestamp with time zone not null,
  ends_at timestamp with time zone not null,
  survey_type imaging.survey_type not null,
  polarisation text[],
  interferometry boolean,
  resolution_range double precision,
  resolution_azimuth double precision,
  roll_angle double precision,
  sun_angle double precision,
  cloud_cover double precision,
  received_at timestamp with time zone not null,
  retracted_at timestamp with time zone,
  edges text,
  revision integer not null default 1,
  version integer not null default 1,
  footprint_version integer not null default 1,
  revised_at timestamp with time zone,
  assessed_at timestamp with time zone,
  arrival_no bigint not null default nextval('imaging.arrival_no'::regclass),
  kept boolean not null default false,
  constraint route_pkey PRIMARY KEY (route_id),
  constraint edges_are_geodesic_or_planar CHECK (edges = ANY (ARRAY['geodesic'::text, 'planar'::text])),
  constraint route_does_not_end_before_it_begins CHECK (ends_at >= begins_at)
) with (toast_tuple_target=8160);
CREATE INDEX route_by_place ON imaging.route USING gist (footprint);
CREATE INDEX route_to_prune ON imaging.route USING btree (received_at) WHERE NOT kept AND arrival_no > 0;
comment on table imaging.route is
  'The latest revision of each route. One that met no request is pruned in time.';
comment on column imaging.route.received_at is
  'When its first passport came.';
comment on column imaging.route.edges is
  'How the footprint was read. Null if release 0.1.0 stored it.';
comment on column imaging.route.revision is
  'The sender''s number for the passport.';
comment on column imaging.route.version is
  'Goes up with each revision, assessment and retraction.';
comment on column imaging.route.footprint_version is
  'The version that last changed the footprint.';
comment on column imaging.route.assessed_at is
  'When an operator last changed the values of this revision.';
comment on column imaging.route.kept is
  'Pruning found that a request may need it, and will not look again.';

create table imaging.settings (
  late_passport_window interval not null default '3 days'::interval,
  cell_size_degrees double precision not null default 1,
  assumed_limits text[] not null default '{}'::text[],
  awaiting_values_after interval not null default '2 days'::interval,
  route_retention interval,
  forecast_interval interval not null default '00:15:00'::interval,
  forecast_horizon interval not null default '7 days'::interval,
  max_opportunities integer not null default 50,
  passport_delay interval not null default '12:00:00'::interval,
  constraint assumed_limits_are_names_of_limits CHECK (assumed_limits <@ '{resolution,roll_angle,cloud_cover,polarisation,interferometry}'::text[]),
  constraint awaiting_values_after_is_0_to_1_year CHECK (awaiting_values_after >= '00:00:00'::interval AND awaiting_values_after <= '1 year'::interval),
  constraint cell_size_is_a_quarter_to_90_degrees CHECK (cell_size_degrees >= 0.25::double precision AND cell_size_degrees <= 90::double precision),
  constraint forecast_horizon_is_1_to_60_days CHECK (forecast_horizon >= '1 day'::interval AND forecast_horizon <= '60 days'::interval),
  constraint forecast_interval_is_1_minute_to_1_day CHECK (forecast_interval >= '00:01:00'::interval AND forecast_interval <= '1 day'::interval),
  constraint late_passport_window_is_0_to_1_year CHECK (late_passport_window >= '00:00:00'::interval AND late_passport_window <= '1 year'::interval),
  constraint max_opportunities_is_1_to_1000 CHECK (max_opportunities >= 1 AND max_opportunities <= 1000),
  constraint passport_delay_is_0_to_30_days CHECK (passport_delay >= '00:00:00'::interval AND passport_delay <= '30 days'::interval),
  constraint route_retention_is_1_day_to_100_years CHECK (route_retention >= '1 day'::interval AND route_retention <= '100 years'::interval)
);
CREATE UNIQUE INDEX settings_has_one_row ON imaging.settings USING btree ((true));
CREATE TRIGGER record_change AFTER UPDATE ON imaging.settings FOR EACH ROW EXECUTE FUNCTION core.record_settings_change();
comment on table imaging.settings is
  'One row. Change it with UPDATE; no restart is needed.';
comment on column imaging.settings.late_passport_window is
  'How long after its end a request still takes routes that were imaged in time.';
comment on column imaging.settings.cell_size_degrees is
  'The side of a grid cell, from the next imaging.rebuild_grid() on.';
comment on column imaging.settings.assumed_limits is
  'Limits that count as met when a passport has no value for them. The next tick credits the routes that waited.';
comment on column imaging.settings.awaiting_values_after is
  'How long a route may wait for a value before ops.attention shows it.';
comment on column imaging.settings.route_retention is
  'How long a route that met no request is kept for use_archive. Null means core.settings.retention.';
comment on column imaging.settings.forecast_interval is
  'How often the opportunities of a request are asked for again.';
comment on column imaging.settings.forecast_horizon is
  'How far ahead opportunities are asked for.';
comment on column imaging.settings.max_opportunities is
  'How many coming opportunities are kept for a request.';
comment on column imaging.settings.passport_delay is
  'How long after an opportunity its passport is still expected. Until then it counts towards meeting its request.';

create table imaging.status_change (
  request_id uuid not null,
  change_no integer not null,
  changed_at timestamp with time zone not null default core.now(),
  status imaging.request_status not null,
  covered_percent double precision,
  cause text not null,
  actor text default core.actor(),
  events_sent integer not null,
  event_id uuid,
  constraint status_change_pkey PRIMARY KEY (request_id, change_no),
  constraint status_change_request_id_fkey FOREIGN KEY (request_id) REFERENCES imaging.request(request_id)
);
comment on table imaging.status_change is
  'Each status that a request has had. Never pruned. See imaging.history.';
comment on column imaging.status_change.events_sent is
  'How many events the request has had, counting this change''s.';
comment on column imaging.status_change.event_id is
  'Null if the change sent no event.';

create table imaging.stored_opportunity (
  request_id uuid not null,
  start_time timestamp with time zone not null,
  end_time timestamp with time zone not null,
  best_time timestamp with time zone not null,
  off_nadir real not null,
  sun_elevation real not null,
  reachable_percent real not null,
  of_km2 real not null,
  spacecraft_id text not null,
  constraint stored_opportunity_pkey PRIMARY KEY (request_id, start_time, spacecraft_id)
) with (autovacuum_vacuum_scale_factor=0.05);
comment on table imaging.stored_opportunity is
  'The coming opportunities, and those whose passports may still arrive. Read imaging.opportunity instead.';
comment on column imaging.stored_opportunity.of_km2 is
  'The remaining area that reachable_percent is a share of.';
