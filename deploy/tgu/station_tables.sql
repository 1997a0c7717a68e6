begin;

alter table tgu.settings
  add max_contact      interval not null default '15 minutes',
  add min_contact      interval not null default '0',
  add max_upload_ahead interval not null default '0',
  add constraint max_contact_is_1_minute_to_1_day check (max_contact between '1 minute' and '1 day'),
  add constraint min_contact_is_0_to_1_day check (min_contact between '0' and '1 day'),
  add constraint upload_ahead_is_0_or_1_minute_to_1_day
    check (max_upload_ahead = '0' or max_upload_ahead between '1 minute' and '1 day');
comment on column tgu.settings.max_contact is 'The longest that one upload holds an antenna.';
comment on column tgu.settings.min_contact is 'Shorter passes are not used.';
comment on column tgu.settings.max_upload_ahead is
  'How long before its start a plan may be uploaded, if it follows a committed plan that ends on no usable pass.';

create table tgu.station (
  kpp_id       text primary key,
  antennas     integer not null,
  turnaround   interval not null,
  described_at timestamptz not null default core.now(),
  constraint antennas_are_1_to_1000 check (antennas between 1 and 1000),
  constraint turnaround_is_0_to_1_hour check (turnaround between '0' and '1 hour')
);
comment on table tgu.station is 'The stations that tgu.set_station has described. Any other station has no limit.';
comment on column tgu.station.antennas is 'How many contacts it can hold at once.';
comment on column tgu.station.turnaround is 'How long an antenna stays busy after a contact.';
comment on column tgu.station.described_at is 'Since when these numbers hold.';

create table tgu.spacecraft_rules (
  spacecraft_id              text primary key references tgu.spacecraft_snapshot on delete cascade,
  target_plan_duration       interval,
  target_plan_duration_delta interval,
  min_contact                interval,
  stations                   text[],
  priority                   double precision,
  constraint target_is_10_minutes_to_30_days check (target_plan_duration between '10 minutes' and '30 days'),
  constraint delta_is_not_negative check (target_plan_duration_delta >= '0'),
  constraint min_contact_is_0_to_1_day check (min_contact between '0' and '1 day'),
  constraint stations_is_null_or_not_empty check (cardinality(stations) > 0),
  constraint priority_is_a_thousandth_to_1000 check (priority between 0.001 and 1000)
);
comment on table tgu.spacecraft_rules is
  'What tgu.set_spacecraft_rules has set for one spacecraft. A null follows tgu.settings.';
comment on column tgu.spacecraft_rules.stations is 'The only stations that it may use; null allows any.';
comment on column tgu.spacecraft_rules.priority is 'The weight of its score when antennas are short; null is 1.';

create table tgu.spacecraft_downtime (
  downtime_id   bigint generated always as identity primary key,
  spacecraft_id text not null references tgu.spacecraft_snapshot on delete cascade,
  begins_at     timestamptz not null,
  ends_at       timestamptz not null check (ends_at > begins_at),
  note          text not null,
  lifted_at     timestamptz
);
create index spacecraft_downtime_in_force on tgu.spacecraft_downtime (spacecraft_id, ends_at) where lifted_at is null;
comment on table tgu.spacecraft_downtime is
  'Times at which a spacecraft takes no contact, as in a manoeuvre. ends_at is infinity until further notice.';

alter table tgu.planned_plan add contact_start timestamptz, add contact_end timestamptz;

-- The pass of an old plan is no longer stored, so its contact gets the longest that it can have lasted.
update tgu.planned_plan p
set contact_start = p.start_time,
    contact_end = least(p.start_time + s.max_contact, (
      select min(v.pass_ends[i])
      from tgu.spacecraft_visibility_snapshot v, unnest(array_positions(v.pass_kpp_ids, p.kpp_id)) i
      where v.spacecraft_id = p.spacecraft_id and p.start_time >= v.visibility_from - s.pass_drift_tolerance
        and p.start_time >= v.pass_starts[i] - s.pass_drift_tolerance and p.start_time < v.pass_ends[i]))
from tgu.settings s;

alter table tgu.planned_plan
  alter contact_start set not null,
  alter contact_end set not null,
  add constraint contact_begins_by_the_start check (contact_start <= start_time),
  add constraint contact_lasts_up_to_1_day
    check (contact_end > contact_start and contact_end - contact_start <= '1 day');
-- The last condition keeps the index to queries that name a station. Others would scan it whole.
create index planned_plan_contact on tgu.planned_plan (kpp_id, contact_end)
where (is_planned or is_committed) and kpp_id is not null;
comment on column tgu.planned_plan.contact_start is
  'When its upload begins: at its start, or up to max_upload_ahead before. Issue time and cutoff count from here.';
comment on column tgu.planned_plan.contact_end is 'The end of that pass, at most max_contact after contact_start.';

alter table tgu.spacecraft_planning_state
  add vacated        tstzmultirange not null default '{}',
  add refused_chains integer not null default 0;
comment on column tgu.spacecraft_planning_state.vacated is
  'The time of withdrawn and reissued plans, which is planned even where a committed plan follows it.';
comment on column tgu.spacecraft_planning_state.refused_chains is
  'How many of its chains in a row needed an antenna that was taken while they were calculated.';

update tgu.spacecraft_planning_state s set vacated = withdrawn.during
from (
  select p.spacecraft_id, range_agg(tstzrange(p.start_time, p.end_time)) as during from tgu.planned_plan p
  where p.status = 'REJECTED' and p.end_time > core.now() group by 1) withdrawn
where s.spacecraft_id = withdrawn.spacecraft_id;

grant select on tgu.station, tgu.spacecraft_rules, tgu.spacecraft_downtime to tgu_reader;

commit;
