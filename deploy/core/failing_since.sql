begin;

alter table core.job add failing_since timestamptz;
update core.job set failing_since = requested_at where last_error is not null;
comment on column core.job.failing_since is 'The first failure since the last success.';

commit;
