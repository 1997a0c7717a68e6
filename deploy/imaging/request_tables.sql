begin;
call imaging.find_postgis();

create type imaging.survey_type as enum ('OPTICS', 'RSA');
comment on type imaging.survey_type is 'Optical, or synthetic-aperture radar.';

create type imaging.request_status as enum ('ACCEPTED', 'ACTIVE', 'EXPIRED', 'COMPLETED', 'DELETED');
comment on type imaging.request_status is
  'ACCEPTED before the window and ACTIVE within it (both are open), EXPIRED after it, COMPLETED once covered enough. '
  'A request moves only rightwards.';

-- The area lives apart, and no index covers what a match changes, so a match rewrites a short row on its own page.
create table imaging.request (
  request_id                uuid primary key,
  name                      text,
  status                    imaging.request_status not null default 'ACCEPTED',
  begins_at                 timestamptz not null,
  ends_at                   timestamptz not null,
  survey_type               imaging.survey_type not null,
  importance                double precision not null,
  coverage_required_percent double precision not null,
  max_roll_angle            double precision,
  resolution                double precision,
  min_sun_angle             double precision,
  max_cloud_cover           double precision,
  polarisation              text[],
  interferometry            boolean not null,
  area_km2                  double precision not null,
  remaining_km2             double precision not null,
  covered_percent           double precision not null generated always as (
    case when remaining_km2 = 0 then 100 else least(round(1e8 * (1 - remaining_km2 / area_km2)) / 1e6, 99.999999) end
  ) stored,
  piece_count               integer not null,
  match_count               integer not null default 0,
  last_matched_at           timestamptz,
  created_at                timestamptz not null default core.now(),
  expired_at                timestamptz,
  expired_event_id          uuid,
  completed_at              timestamptz,
  completed_event_id        uuid,
  deleted_at                timestamptz,
  released                  boolean not null default false,
  fingerprint               bytea not null,
  constraint window_ends_after_it_begins check (ends_at > begins_at),
  constraint remainder_is_part_of_the_area check (remaining_km2 between 0 and area_km2),
  constraint covered_only_when_no_piece_remains check ((remaining_km2 = 0) = (piece_count = 0))
) with (fillfactor = 70);
create index request_newest on imaging.request (created_at, request_id);
create index request_by_status on imaging.request (status, created_at, request_id);
create index request_waiting on imaging.request (begins_at) where status = 'ACCEPTED';
create index request_live on imaging.request (status, ends_at) where not released;

comment on table imaging.request is 'An order to image an area within a window. Never pruned. See imaging.progress.';
comment on column imaging.request.importance is 'Its weight on the priority map. Matching ignores it.';
comment on column imaging.request.max_roll_angle is
  'Degrees off nadir, to either side. Like each limit, null if not stated.';
comment on column imaging.request.resolution is 'The coarsest that will do, in metres.';
comment on column imaging.request.min_sun_angle is 'The sun''s elevation, in degrees.';
comment on column imaging.request.max_cloud_cover is 'Percent.';
comment on column imaging.request.polarisation is 'The channels that a route must all have.';
comment on column imaging.request.covered_percent is 'To six decimals, and 100 only when no piece remains.';
comment on column imaging.request.piece_count is 'Its rows in imaging.remaining_piece.';
comment on column imaging.request.released is 'It can earn no more, and its tiles and cells are gone.';
comment on column imaging.request.fingerprint is
  'A hash of what was first asked, which tells a repeat from a conflict.';

create table imaging.request_area (
  request_id uuid primary key references imaging.request,
  area       geometry(MultiPolygon, 4326) not null
);
create index on imaging.request_area using gist (area);
comment on table imaging.request_area is 'The area that was asked for: valid, and cut at the antimeridian.';

-- Tiles and pieces are working copies, written only under their request's lock. A foreign key would add a query to each
-- row, and compression more time than it saves.
create table imaging.area_tile (
  request_id uuid not null,
  tile_no    integer not null,
  shape      geometry not null,
  primary key (request_id, tile_no)
) with (toast_tuple_target = 8160);
create index on imaging.area_tile using gist (shape);
comment on table imaging.area_tile is 'The areas that routes are looked up in, cut into tiles of about 128 vertices.';

create table imaging.remaining_piece (
  request_id uuid not null,
  tile_no    integer not null,
  piece_no   bigint generated always as identity (cache 100),
  shape      geometry not null,
  primary key (request_id, tile_no, piece_no)
) with (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.05);
comment on table imaging.remaining_piece is 'What is left of each tile.';

grant select on imaging.request, imaging.request_area, imaging.area_tile, imaging.remaining_piece to tgu_reader;

commit;
