begin;

alter table imaging.settings
  add forecast_interval interval not null default '15 minutes'
    constraint forecast_interval_is_1_minute_to_1_day check (forecast_interval between '1 minute' and '1 day'),
  add forecast_horizon interval not null default '7 days'
    constraint forecast_horizon_is_1_to_60_days check (forecast_horizon between '1 day' and '60 days'),
  add max_opportunities integer not null default 50
    constraint max_opportunities_is_1_to_1000 check (max_opportunities between 1 and 1000),
  add passport_delay interval not null default '12 hours'
    constraint passport_delay_is_0_to_30_days check (passport_delay between '0' and '30 days');
comment on column imaging.settings.forecast_interval is 'How often the opportunities of a request are asked for again.';
comment on column imaging.settings.forecast_horizon is 'How far ahead opportunities are asked for.';
comment on column imaging.settings.max_opportunities is 'How many coming opportunities are kept for a request.';
comment on column imaging.settings.passport_delay is
  'How long after an opportunity its passport is still expected. Until then it counts towards meeting its request.';

-- Neither table has a foreign key, whose lock would make a forecast wait for an operator's open transaction.
create table imaging.forecast (
  request_id       uuid primary key,
  made_at          timestamptz not null,
  limits_hash      bigint not null,
  remaining_km2    double precision not null,
  known_until      timestamptz not null,
  unmeetable_since timestamptz
) with (fillfactor = 50);
comment on table imaging.forecast is 'What the opportunities of each open request were last worked out from.';
comment on column imaging.forecast.limits_hash is 'Of the request''s window and limits. Another value voids it.';
comment on column imaging.forecast.known_until is
  'No opportunity before this is missing: the request''s end, the horizon, or the last of max_opportunities.';
comment on column imaging.forecast.unmeetable_since is
  'Since when the opportunities that are left cannot complete the request. Null if they can, or if that is not known.';

create table imaging.stored_opportunity (
  request_id        uuid not null,
  start_time        timestamptz not null,
  end_time          timestamptz not null,
  best_time         timestamptz not null,
  off_nadir         real not null,
  sun_elevation     real not null,
  reachable_percent real not null,
  of_km2            real not null,
  spacecraft_id     text not null,
  primary key (request_id, start_time, spacecraft_id)
) with (autovacuum_vacuum_scale_factor = 0.05);
comment on table imaging.stored_opportunity is
  'The coming opportunities, and those whose passports may still arrive. Read imaging.opportunity instead.';
comment on column imaging.stored_opportunity.of_km2 is 'The remaining area that reachable_percent is a share of.';

grant select on imaging.forecast, imaging.stored_opportunity to tgu_reader;

commit;
