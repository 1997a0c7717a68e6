-- What the benchmarks add to a throw-away database.
create schema bench;
grant usage on schema bench to tgu_bridge;

-- A pod reaches the queue only through functions that also do a job's work. These three are such functions with no work.
create function bench.signal(p_keys jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform core.enqueue('REFRESH', array(select jsonb_array_elements_text(p_keys)), 'BENCH');
end $$;

create function bench.claim(p_worker text, p_limit integer) returns setof core.claim
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  return query select * from core.claim_jobs('REFRESH', p_worker, p_limit);
end $$;

create function bench.finish(p_claims jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_keys   text[];
  v_leases uuid[];
begin
  select array_agg(c.key), array_agg(c.lease) into v_keys, v_leases
  from jsonb_to_recordset(p_claims) c (key text, lease uuid);
  perform core.complete_jobs('REFRESH', core.held_jobs('REFRESH', v_keys, v_leases));
end $$;

-- The least that issuing could do in the database: commit one row.
create table bench.mark (marked_at timestamptz not null);
create function bench.commit_mark() returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  insert into bench.mark values (now());
end $$;

-- The rest only prepares rounds.
create function bench.drop_jobs(p_kind core.job_kind) returns void
language sql
return core.complete_jobs(p_kind, array(select c.key from core.claim_jobs(p_kind, 'bench', 1000000) c));

create function bench.add_fleet(p_size integer) returns void
language plpgsql as $$
begin
  update tgu.settings set external_update_enabled = false;
  if p_size > 0 then
    perform tgu.request_sync();
    perform tgu.apply_fleet(c.lease, (select jsonb_agg(jsonb_build_object('norad_id', n)) from generate_series(1, p_size) n))
    from tgu.claim_syncs('bench', 1) c;
    perform bench.drop_jobs('REFRESH');
  end if;
end $$;

-- Six-hour plans for every spacecraft, end to end.
create function bench.add_plans(p_first_start timestamptz, p_count integer) returns void
language sql
begin atomic
  insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id, end_kpp_id)
  select c.spacecraft_id, p_first_start + (n - 1) * interval '6 hours', p_first_start + n * interval '6 hours', 'A', 'A'
  from tgu.spacecraft_snapshot c, generate_series(1, p_count) n;
end;

-- Moves the clock to half an hour before the fleet's next plans, and keeps three days of them ahead.
create function bench.make_plans_due() returns void
language plpgsql as $$
declare
  v_last constant timestamptz := (select max(p.end_time) from tgu.planned_plan p where p.is_planned);
begin
  perform bench.add_plans(coalesce(v_last, core.now() + '6 hours'), case when v_last is null then 12 else 1 end);
  perform sandbox.set_clock(min(p.start_time) - interval '30 minutes', true)
  from tgu.planned_plan p where p.is_planned and p.start_time > core.now() + '1 hour';
  perform tgu.expire_missed_plans(1000000);
  perform bench.drop_jobs('REBUILD');
end $$;
