begin;

create schema core;
comment on schema core is
  'Shared machinery: the clock, keyed jobs, the outbox, dead letters, flags and the audit trail.';
grant usage on schema core to tgu_reader, tgu_bridge;

create table core.settings (
  worker_lock_ttl     interval not null default '300 seconds'
    constraint worker_lock_ttl_is_1_second_to_1_day check (worker_lock_ttl between '1 second' and '1 day'),
  max_job_attempts    integer not null default 10
    constraint max_job_attempts_is_positive check (max_job_attempts > 0),
  max_outbox_attempts integer not null default 20
    constraint max_outbox_attempts_is_positive check (max_outbox_attempts > 0),
  retention           interval not null default '90 days'
    constraint retention_is_1_day_to_100_years check (retention between '1 day' and '100 years')
);
create unique index settings_has_one_row on core.settings ((true));
insert into core.settings default values;

comment on table core.settings is 'One row. Change it with UPDATE; no restart is needed.';
comment on column core.settings.worker_lock_ttl is
  'The lease on a claimed job or start. A dead pod''s work is taken over after this long.';
comment on column core.settings.max_job_attempts is 'Failures and crashes in a row after which a job is FAILED.';
comment on column core.settings.max_outbox_attempts is
  'Refusals after which an outgoing event is FAILED. A broker outage uses up none.';
comment on column core.settings.retention is 'How long ended plans, their history and other settled records are kept.';

grant select on core.settings to tgu_reader;
grant update on core.settings to tgu_operator;

commit;
