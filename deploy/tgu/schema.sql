begin;

create schema tgu;
comment on schema tgu is 'Planning: the fleet, its passes, the chain of plans, and each attempt to issue one.';
grant usage on schema tgu to tgu_reader, tgu_bridge;

create table tgu.settings (
  notification_before_start  interval not null default '60 minutes',
  min_reissue_lead           interval not null default '5 minutes',
  min_attempt_interval       interval not null default '30 seconds',
  target_plan_duration       interval not null default '6 hours',
  target_plan_duration_delta interval not null default '1 hour',
  pass_drift_tolerance       interval not null default '30 seconds',
  external_update_enabled    boolean not null default true,
  external_update_delay      interval not null default '15 minutes',
  external_points_lookahead  interval not null default '3 days',
  allowed_statuses           text[],
  issuing_enabled            boolean not null default true,
  decision_timeout           interval,
  -- The lower bounds also catch a bare number, which PostgreSQL reads as seconds.
  constraint notification_is_longer_than_reissue_lead check (notification_before_start > min_reissue_lead),
  constraint notification_is_at_most_30_days check (notification_before_start <= '30 days'),
  constraint reissue_lead_is_not_negative check (min_reissue_lead >= '0'),
  constraint attempt_interval_is_0_to_1_day check (min_attempt_interval between '0' and '1 day'),
  constraint target_is_10_minutes_to_30_days check (target_plan_duration between '10 minutes' and '30 days'),
  constraint delta_is_0_to_less_than_target
    check (target_plan_duration_delta >= '0' and target_plan_duration_delta < target_plan_duration),
  constraint drift_tolerance_is_0_to_1_hour check (pass_drift_tolerance between '0' and '1 hour'),
  constraint update_delay_is_1_minute_to_30_days check (external_update_delay between '1 minute' and '30 days'),
  constraint lookahead_is_1_hour_to_31_days check (external_points_lookahead between '1 hour' and '31 days'),
  constraint lookahead_is_longer_than_a_plan
    check (external_points_lookahead > target_plan_duration + target_plan_duration_delta),
  constraint allowed_statuses_is_null_or_not_empty check (cardinality(allowed_statuses) > 0),
  constraint decision_timeout_is_0_or_1_minute_to_30_days
    check (decision_timeout = '0' or decision_timeout between '1 minute' and '30 days')
);
create unique index settings_has_one_row on tgu.settings ((true));
insert into tgu.settings default values;

comment on table tgu.settings is 'One row. Change it with UPDATE; what depends on a setting is worked out again.';
comment on column tgu.settings.notification_before_start is 'How long before its start a plan is issued.';
comment on column tgu.settings.min_reissue_lead is
  'The cutoff: a plan that returns this close to its start expires, and no new plan starts sooner.';
comment on column tgu.settings.min_attempt_interval is
  'The least time between attempts of a plan; it doubles each time.';
comment on column tgu.settings.target_plan_duration is 'The length that the chain aims for.';
comment on column tgu.settings.target_plan_duration_delta is 'How far from the target a length is still good.';
comment on column tgu.settings.pass_drift_tolerance is 'How far a pass may move before the plan on it is replaced.';
comment on column tgu.settings.external_update_enabled is 'Whether the fleet and its passes are read on a schedule.';
comment on column tgu.settings.external_update_delay is 'The time between those readings.';
comment on column tgu.settings.external_points_lookahead is 'How far ahead passes are asked for.';
comment on column tgu.settings.allowed_statuses is 'The NSI statuses that get plans; null allows any.';
comment on column tgu.settings.issuing_enabled is 'Off: plans are made but none is issued, as in a shadow run.';
comment on column tgu.settings.decision_timeout is
  'This long after its plan''s start a silent attempt is closed, so that later plans go on; null waits for a person.';

grant select on tgu.settings to tgu_reader;
grant update on tgu.settings to tgu_operator;

commit;
