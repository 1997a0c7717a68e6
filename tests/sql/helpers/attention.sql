-- Scenarios for ops.attention, on top of those in planning.sql.

-- Moves the clock with the housekeeping in good health: a pod lives, the tick has run and the passes are fresh.
-- Station A, unless it is described already, has antennas to spare.
create function test.calmly_at(p_offset interval) returns void
language plpgsql as $$
begin
  perform test.act_at_once(), sandbox.set_clock(test.at(p_offset));
  perform ops.report_pod('pod', '{sync,refresh,rebuild,issue,signals,decisions,routes,outbox}');
  set local session_replication_role = replica;  -- so that nothing is planned anew
  insert into tgu.station (kpp_id, antennas, turnaround) values ('A', 1000, '0') on conflict do nothing;
  set local session_replication_role = origin;
  update tgu.spacecraft_visibility_snapshot set fetched_at = core.now();
  update core.job set updated_at = core.now() where kind = 'SYNC';
  perform ops.run_step(step) from unnest(enum_range(null::ops.step)) step;
end $$;

create function test.kinds() returns text[]
language sql
return array(select kind from ops.attention);

-- Runs the one remedy of a kind as an operator would, with this note in place of <why>.
create function test.paste(p_kind text, p_note text default 'checked by phone') returns void
language plpgsql as $$
declare
  v_remedy text;
begin
  set local role tgu_operator;
  select replace(remedy, '<why>', p_note) into strict v_remedy from ops.attention where kind = p_kind;
  execute v_remedy;
  reset role;
end $$;

create function test.fail_all(p_kind core.job_kind, p_error text) returns void
language sql
begin atomic
  select core.fail_jobs(p_kind, array_agg(c.key), array_agg(c.lease), array_agg(p_error))
  from core.claim_jobs(p_kind, 'test', 100000) c;
end;

create function test.add_dead_letters(p_topic text, p_count integer default 1) returns void
language sql
begin atomic
  select core.store_dead_letters(p_topic, array_agg(0), array_agg(n::bigint), array_agg(null::bytea),
    array_agg(gen_random_uuid()::text::bytea), array_agg('MALFORMED'::text), array_agg('not JSON'::text))
  from generate_series(1, p_count) n;
end;
