-- Short scenarios for planning tests. They go through the functions that a pod calls.

create function test.at(p_offset interval) returns timestamptz
language sql immutable
return (timestamp '2026-03-01' + p_offset) at time zone 'UTC';

create function test.sync(variadic p_norad_ids bigint[]) returns void
language sql
begin atomic
  select tgu.request_sync();
  select tgu.apply_fleet(c.lease, (select coalesce(jsonb_agg(jsonb_build_object('norad_id', n)), '[]') from unnest(p_norad_ids) n))
  from tgu.claim_syncs('test', 1) c;
end;

-- Finishes every pending refresh with ten-minute passes over station A that start at these offsets.
create function test.refresh(variadic p_starts interval[]) returns void
language sql
begin atomic
  select tgu.store_passes(coalesce(jsonb_agg((
    c.key, c.lease, c.norad_id, p_starts::text, array_fill('A'::text, array[cardinality(p_starts)]),
    array(select test.at(s) from unnest(p_starts) s), array(select test.at(s + '10 min') from unnest(p_starts) s)
  )::tgu.fetched_passes), '[]'))
  from tgu.claim_refreshes('test', 100000) c;
end;

create function test.links(p_boundaries interval[]) returns tgu.link[]
language sql
return array(
  select (test.at(p_boundaries[i]), test.at(p_boundaries[i + 1]), 'A', 'A')::tgu.link
  from generate_series(1, cardinality(p_boundaries) - 1) i);

-- Finishes every pending rebuild with the chain through these boundaries.
create function test.rebuild(variadic p_boundaries interval[]) returns void
language plpgsql as $$
declare
  v_chains jsonb;
begin
  loop
    select jsonb_agg((c.key, c.lease, c.revision, test.links(p_boundaries))::tgu.calculated_chain) into v_chains
    from tgu.claim_rebuilds('test', 100000) c;
    exit when v_chains is null;
    perform tgu.store_chains(v_chains);
  end loop;
end $$;

-- At 00:00 these spacecraft have plans at 01:00, 07:00 and 13:00, and the first is due.
create function test.planned_fleet(variadic p_norad_ids bigint[] default '{1}') returns void
language plpgsql as $$
begin
  perform sandbox.set_clock(test.at('0h'));
  perform test.sync(variadic p_norad_ids);
  perform test.refresh('1h', '7h', '13h', '19h');
  perform test.rebuild('1h', '7h', '13h', '19h');
end $$;

-- Claims the due plans and reports this gRPC status for each; null reports nothing. Returns the first attempt.
create function test.issue(p_code text default 'OK') returns uuid
language plpgsql as $$
declare
  v_attempts constant uuid[] := array(select c.attempt_id from tgu.claim_due_plans('test', 100000) c order by c.spacecraft_id);
begin
  perform from tgu.report_starts((
    select jsonb_agg((a, p_code, case p_code when 'OK' then 9007199254741017 end, null)::tgu.start_report)
    from unnest(v_attempts) a where p_code is not null));
  return v_attempts[1];
end $$;

create function test.decide(p_attempt_id uuid, p_decision text, p_event_id uuid default gen_random_uuid()) returns text
language sql
return (
  select tgu.apply_decision(p_event_id, a.spacecraft_id, a.plan_id, a.attempt_id, p_decision, core.now(), 'because')
  from tgu.plan_issue_attempt a where a.attempt_id = p_attempt_id);

-- The tick without its commits, which a pgTAP transaction cannot make.
create function test.tick() returns void
language sql
begin atomic
  select ops.run_step(step) from unnest(enum_range(null::ops.step)) step;
end;

create function test.plan_at(p_start interval, p_spacecraft_id text default '1') returns tgu.planned_plan
language sql
return (
  select p from tgu.planned_plan p
  where p.spacecraft_id = p_spacecraft_id and p.start_time = test.at(p_start)
  order by p.status = 'SUPERSEDED'
  limit 1);
