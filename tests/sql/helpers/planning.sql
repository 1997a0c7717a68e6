-- Short scenarios for planning tests. They go through the functions that a pod calls.

create function test.at(p_offset interval) returns timestamptz
language sql immutable
return (timestamp '2026-03-01' + p_offset) at time zone 'UTC';

-- Some verbs take effect at commit, which a pgTAP transaction never reaches.
create function test.act_at_once() returns void
language plpgsql as $$
begin
  set constraints all immediate;
end $$;

create function test.sync(variadic p_norad_ids bigint[]) returns void
language sql
begin atomic
  select test.act_at_once(), tgu.request_sync();
  select tgu.apply_fleet(c.lease,
    (select coalesce(jsonb_agg(jsonb_build_object('norad_id', n)), '[]') from unnest(p_norad_ids) n))
  from tgu.claim_syncs('test', 1) c;
end;

-- Finishes every pending refresh with ten-minute passes over station A that start at these offsets.
create function test.refresh(variadic p_starts interval[]) returns void
language sql
begin atomic
  select tgu.store_passes(coalesce(array_agg((
    c.key, c.lease, c.norad_id, p_starts::text, array_fill('A'::text, array[cardinality(p_starts)]),
    array(select test.at(s) from unnest(p_starts) s), array(select test.at(s + '10 min') from unnest(p_starts) s)
  )::tgu.fetched_passes), '{}'))
  from tgu.claim_refreshes('test', 100000) c;
end;

create function test.links(p_boundaries interval[]) returns tgu.link[]
language sql
return array(
  select (test.at(p_boundaries[i]), test.at(p_boundaries[i + 1]), 'A', 'A',
    test.at(p_boundaries[i]), test.at(p_boundaries[i] + '10 min'))::tgu.link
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
  v_attempts constant uuid[] := array(select c.attempt_id
    from tgu.claim_due_plans('test', 100000) c order by c.spacecraft_id);
begin
  perform from tgu.report_starts((
    select jsonb_agg((a, p_code, case p_code when 'OK' then 9007199254741017 end, null)::tgu.start_report)
    from unnest(v_attempts) a where p_code is not null));
  return v_attempts[1];
end $$;

create function test.decide(p_attempt_id uuid, p_decision text, p_event_id uuid default gen_random_uuid()) returns text
language sql
return (
  select r.outcome
  from tgu.plan_issue_attempt a, tgu.apply_decisions(jsonb_build_array(
    (p_event_id, a.spacecraft_id, a.plan_id, a.attempt_id, p_decision, core.now(), 'because')::tgu.decision)) r
  where a.attempt_id = p_attempt_id);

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

-- A spacecraft's plans as 'start-end STATUS', in hours after the first midnight.
create function test.plans(p_spacecraft_id text default '1') returns text[]
language sql
return array(
  select format('%s-%s %s', date_part('epoch', p.start_time - test.at('0h')) / 3600,
    date_part('epoch', p.end_time - test.at('0h')) / 3600, p.status)
  from tgu.planned_plan p where p.spacecraft_id = p_spacecraft_id order by p.start_time, p.end_time);

create function test.attempt(p_attempt_id uuid) returns tgu.plan_issue_attempt
language sql
return (select a from tgu.plan_issue_attempt a where a.attempt_id = p_attempt_id);

create function test.state(p_spacecraft_id text default '1') returns tgu.spacecraft_planning_state
language sql
return (select s from tgu.spacecraft_planning_state s where s.spacecraft_id = p_spacecraft_id);

create function test.job(p_kind core.job_kind, p_key text default '1') returns core.job
language sql
return (select j from core.job j where j.kind = p_kind and j.key = p_key);

create function test.open_flags() returns text[]
language sql
return array(select f.kind from core.flag f where f.dismissed_at is null order by f.flag_id);

-- Claims every job of a kind that may run, and returns their lease; null if there was none.
create function test.lease(p_kind core.job_kind) returns uuid
language sql
return (select (array_agg(c.lease))[1] from core.claim_jobs(p_kind, 'test', 100000) c);

-- Claims a job and reports that it failed.
create function test.fail(p_kind core.job_kind, p_key text default '1') returns void
language sql
return core.fail_jobs(p_kind, array[p_key], array[test.lease(p_kind)], '{broken}');

create function test.report(p_attempt_id uuid, p_code text, p_instance_key bigint default null) returns text
language sql
return (
  select r.outcome
  from tgu.report_starts(jsonb_build_array((p_attempt_id, p_code, p_instance_key, null)::tgu.start_report)) r);

-- A sync in which NSI answers with this list.
create function test.sync_list(p_platforms jsonb) returns void
language sql
begin atomic
  select test.act_at_once(), tgu.request_sync();
  select tgu.apply_fleet(test.lease('SYNC'), p_platforms);
end;

-- A refresh of one spacecraft in which ballistics answers with these passes.
create function test.refetch(p_starts interval[], p_spacecraft_id text default '1') returns void
language sql
begin atomic
  select tgu.request_refresh(p_spacecraft_id);
  select test.refresh(variadic p_starts);
end;

-- A rebuild of one spacecraft that arrives at the chain through these boundaries.
create function test.recalculate(p_boundaries interval[], p_spacecraft_id text default '1') returns void
language sql
begin atomic
  select tgu.request_rebuild(p_spacecraft_id);
  select test.rebuild(variadic p_boundaries);
end;

-- A decision as the Kafka consumer passes it on.
create function test.decision(p_attempt_id uuid, p_decision text, p_event_id uuid default gen_random_uuid())
returns jsonb
language sql
return (
  select to_jsonb((p_event_id, a.spacecraft_id, a.plan_id, a.attempt_id, p_decision, null, null)::tgu.decision)
  from tgu.plan_issue_attempt a where a.attempt_id = p_attempt_id);

-- Every row that planning writes, to show that something changed nothing.
create function test.planning_rows() returns setof text
language sql
begin atomic
  select t::text from tgu.spacecraft_planning_state t
  union all select t::text from tgu.spacecraft_snapshot t
  union all select t::text from tgu.spacecraft_visibility_snapshot t
  union all select t::text from tgu.planned_plan t
  union all select t::text from tgu.plan_issue_attempt t
  union all select t::text from tgu.status_change t
  union all select t::text from core.job t;
end;

create function test.planning_digest() returns text
language sql
return (select md5(string_agg(r, ' ' order by r)) from test.planning_rows() r);

-- Runs statements, and returns what the query then says. Their effects are undone.
create function test.what_if(p_statements text, p_query text) returns text
language plpgsql as $$
declare
  v_answer text;
begin
  execute p_statements;
  execute p_query into v_answer;
  raise sqlstate 'TGUND';
exception when sqlstate 'TGUND' then
  return v_answer;
end $$;
