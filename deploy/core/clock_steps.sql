-- A clock that steps back must not make jobs wait until it has caught up.
begin;

create or replace function core.rewind_jobs() returns void
language plpgsql as $$
declare
  v_group record;
begin
  for v_group in
    with rewound as (
      update core.job j
      set updated_at = core.now(), requested_at = least(j.requested_at, core.now()),
          locked_until = case when j.status = 'RUNNING' then core.now() + make_interval(secs => core.lease_seconds()) end
      where (j.kind, j.key) in (
        select f.kind, f.key from core.job f where f.msg_id is not null and core.is_ahead_of_clock(f.updated_at)
        for no key update skip locked)
      returning j.kind, j.status, j.msg_id)
    select r.kind, r.status, array_agg(r.msg_id) as messages from rewound r group by r.kind, r.status
  loop
    perform pgmq.set_vt(core.queue_of(v_group.kind), v_group.messages,
      case v_group.status when 'RUNNING' then core.lease_seconds() else 0 end);
    perform core.wake(v_group.kind::text);
  end loop;
end $$;
comment on function core.rewind_jobs is
  'Of the jobs that are stamped ahead of the clock, lets the pending ones run and times the leases anew.';

revoke all on all routines in schema core from public;

commit;
