begin;

create type core.job_kind as enum ('SYNC', 'REFRESH', 'REBUILD', 'PUBLISH');
comment on type core.job_kind is
  'SYNC reads the fleet, REFRESH a spacecraft''s passes, REBUILD its chain; PUBLISH sends a key''s outgoing events. '
  'A transaction locks jobs in this order.';

create type core.job_status as enum ('PENDING', 'RUNNING', 'DONE', 'FAILED');

-- No index covers a column that changes, so every update stays on its page.
create table core.job (
  kind         core.job_kind not null,
  key          text collate "C" not null,
  status       core.job_status not null default 'DONE',
  reason       text,
  run_again    boolean not null default false,
  attempts     integer not null default 0,
  msg_id       bigint,
  lease        uuid,
  locked_by    text,
  locked_until timestamptz,
  last_error   text,
  requested_at timestamptz,
  updated_at   timestamptz,
  primary key (kind, key),
  constraint live_job_has_a_message check ((status in ('PENDING', 'RUNNING')) = (msg_id is not null)),
  constraint running_job_has_a_lease check ((status = 'RUNNING') = (lease is not null))
) with (fillfactor = 40, autovacuum_vacuum_scale_factor = 0.05);

comment on table core.job is
  'One row per kind and key, however many signals arrive. Its pgmq message says when it may run.';
comment on column core.job.reason is 'Why the next or current run was first asked for.';
comment on column core.job.run_again is 'A signal came during this run, so one more follows it.';
comment on column core.job.attempts is 'Claims since the job last succeeded or was revived. Crashes count.';
comment on column core.job.lease is 'Names the claim. Only its holder may store a result.';
comment on column core.job.last_error is 'The cause of the latest failure; cleared only by a success.';

grant select on core.job to tgu_reader;

-- Queue tables turn over many times a minute, so they are vacuumed by count of dead rows, not by share.
do $$
declare
  v_queue text;
begin
  foreach v_queue in array array['tgu_sync', 'tgu_refresh', 'tgu_rebuild', 'tgu_publish'] loop
    perform pgmq.create(v_queue);
    execute format(
      'alter table pgmq.%I set (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, '
      'autovacuum_vacuum_cost_delay = 0)', 'q_' || v_queue);
  end loop;
end $$;

commit;
