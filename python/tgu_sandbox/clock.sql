-- A movable clock for throw-away databases. It rewrites core.now(), so production needs no switch.
create schema sandbox;

create table sandbox.clock (running boolean not null);
insert into sandbox.clock values (true);

create function sandbox.set_clock(p_time timestamptz, p_running boolean default false) returns timestamptz
language plpgsql as $$
begin
  update sandbox.clock set running = p_running;
  execute format(
    'create or replace function core.now() returns timestamptz language sql stable parallel safe return %s',
    case when p_running
      then format('statement_timestamp() + make_interval(secs => %s)',
        extract(epoch from p_time - statement_timestamp()))
      else format('%L::timestamptz', p_time)
    end);
  perform core.wake(work) from unnest(enum_range(null::core.job_kind)::text[] || '{ISSUE,HEARTBEAT}') work;
  return p_time;
end $$;

-- pgmq reads the real clock, so leases and back-offs are moved by hand.
create function sandbox.travel(p_by interval) returns timestamptz
language plpgsql as $$
declare
  v_kind core.job_kind;
begin
  foreach v_kind in array enum_range(null::core.job_kind) loop
    execute format('update pgmq.%I set vt = vt - $1 where vt > clock_timestamp()', 'q_' || core.queue_of(v_kind))
    using p_by;
  end loop;
  return sandbox.set_clock(core.now() + p_by, (select running from sandbox.clock));
end $$;
