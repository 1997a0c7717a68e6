begin;

create schema ops;
comment on schema ops is 'Running it: what needs attention, invariants, metrics and the tick.';
grant usage on schema ops to tgu_reader, tgu_bridge;

create type ops.step as enum ('SYNC_FLEET', 'EXPIRE_PLANS', 'CLOSE_ATTEMPTS', 'ADVANCE_REQUESTS', 'PRUNE');

create table ops.heartbeat (
  step         ops.step primary key,
  ran_at       timestamptz not null,
  ran_by       text not null,
  succeeded_at timestamptz,
  last_error   text
) with (fillfactor = 20);
comment on table ops.heartbeat is 'When each step of the tick last ran, and how it went.';

create table ops.pod (
  pod_id     text primary key,
  roles      text[] not null,
  started_at timestamptz not null default core.now(),
  seen_at    timestamptz not null
) with (fillfactor = 20);
comment on table ops.pod is 'The pods that have reported lately. One that stops cleanly removes its row.';

grant select on ops.heartbeat, ops.pod to tgu_reader;

commit;
