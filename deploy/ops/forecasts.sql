-- The FORECAST job, keyed by request. A pod's claim queues what is due, so without such a pod no job piles up, and no
-- change of a request locks a job.
begin;

create or replace function ops.drop_forecasts(p_request_ids uuid[]) returns void
language plpgsql as $$
begin
  delete from imaging.forecast f where f.request_id = any (p_request_ids);
  delete from imaging.stored_opportunity o where o.request_id = any (p_request_ids);
  perform ops.review_requests(p_request_ids);
end $$;
comment on function ops.drop_forecasts is 'Removes forecasts and their flags. The caller has locked their jobs.';

create or replace function ops.end_forecasts(p_all boolean) returns void
language plpgsql as $$
declare
  v_requests uuid[];
  v_messages bigint[];
begin
  with ended as (
    delete from core.job where kind = 'FORECAST' and key in (
      select j.key from core.job j
      where j.kind = 'FORECAST' and (p_all or j.status <> 'RUNNING'
        and not exists (select from imaging.forecast_need n where n.request_id::text collate "C" = j.key))
      limit case when not p_all then 1000 end
      for update skip locked)
    returning key, msg_id)
  select array_agg(key::uuid), array_agg(msg_id) into v_requests, v_messages from ended;

  if v_requests is not null then
    perform pgmq.delete(core.queue_of('FORECAST'), v_messages);
    perform ops.drop_forecasts(v_requests);
  end if;
end $$;
comment on function ops.end_forecasts is 'Removes the job and the forecast of each request that needs none, or of all.';

create or replace function ops.queue_due_forecasts() returns void
language plpgsql as $$
declare
  v_now      constant timestamptz := core.now();
  v_interval constant interval := (select s.forecast_interval from imaging.settings s);
begin
  -- One pod at a time, or the second would have the same jobs run again.
  if not pg_try_advisory_xact_lock('ops.queue_due_forecasts'::regproc::oid::integer, 0) then
    return;
  end if;

  perform ops.end_forecasts(p_all => false);
  -- A changed request loses its flag now, even if no new forecast can be had.
  perform ops.review_requests(array(
    select f.subject::uuid from core.flag f
    where f.kind = 'CANNOT_BE_MET' and f.dismissed_at is null
      and not exists (select from imaging.current_forecast c where c.request_id::text = f.subject)));

  perform core.enqueue('FORECAST', array(
    select n.request_id::text
    from imaging.forecast_need n
    left join imaging.forecast f using (request_id, limits_hash)
    left join core.job j on j.kind = 'FORECAST' and j.key = n.request_id::text collate "C"
    where (j.key is null or j.status = 'DONE' or j.status = 'FAILED' and j.updated_at <= v_now - v_interval)
      and (f.made_at is null or f.made_at <= v_now - v_interval
        -- Its area has changed or its list is used up. The pause is because routes may arrive every second.
        or (f.remaining_km2 <> n.remaining_km2 or f.known_until <= v_now)
          and f.made_at <= v_now - interval '1 minute')
    -- A few seconds' work at a time, so that a new request never waits behind a whole refresh.
    order by f.made_at nulls first
    limit 1000), 'DUE');
end $$;
comment on function ops.queue_due_forecasts is 'Queues the requests whose forecast is missing, void or old.';

create or replace function ops.claim_forecasts(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean,
               area text, time_start timestamptz, time_stop timestamptz, survey_type text,
               max_roll_angle double precision, min_sun_elevation double precision, resolution double precision,
               max_opportunities integer, limits_hash bigint, remaining_km2 double precision)
language plpgsql security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_claims core.claim[] := array(select core.claim_jobs('FORECAST', p_worker, p_limit));
  v_needed text[];
  v_keys   text[];
begin
  if v_claims = '{}' then
    perform ops.queue_due_forecasts();
    v_claims := array(select core.claim_jobs('FORECAST', p_worker, p_limit));
  end if;

  -- A request may have closed since its job was queued.
  v_keys := array(select c.key from unnest(v_claims) c);
  v_needed := array(select n.request_id::text from imaging.forecast_need n where n.request_id = any (v_keys::uuid[]));
  if cardinality(v_needed) < cardinality(v_keys) then
    perform core.complete_jobs('FORECAST', array(select unnest(v_keys) except select unnest(v_needed)));
  end if;

  return query
  select c.key, c.lease, c.lease_seconds, c.alone, imaging.area_to_forecast(n.request_id), n.time_start, n.time_stop,
    n.survey_type::text, n.max_roll_angle, n.min_sun_angle, n.resolution, s.max_opportunities, n.limits_hash,
    n.remaining_km2
  from imaging.settings s, unnest(v_claims) c
  join imaging.forecast_need n on n.request_id = c.key::uuid;
end $$;
comment on function ops.claim_forecasts is 'Leases FORECAST jobs, each with what to ask the opportunities service.';

create or replace function ops.store_forecasts(p_results jsonb) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp set jit = off as $$
declare
  v_keys   text[];
  v_leases uuid[];
  v_held   text[];
begin
  select array_agg(r.key), array_agg(r.lease) into v_keys, v_leases
  from jsonb_to_recordset(p_results) r (key text, lease uuid);
  v_held := core.held_jobs('FORECAST', v_keys, v_leases);

  perform imaging.keep_forecast(
    row(r.key::uuid, core.now(), r.limits_hash, r.remaining_km2,
      case when jsonb_array_length(r.opportunities) < r.max_opportunities then r.time_stop
      else (r.opportunities -> -1 ->> 'start_time')::timestamptz end, null)::imaging.forecast,
    r.time_start, r.opportunities)
  from jsonb_to_recordset(p_results) r (key text, time_start timestamptz, time_stop timestamptz,
    max_opportunities integer, limits_hash bigint, remaining_km2 double precision, opportunities jsonb)
  where r.key = any (v_held);

  perform ops.judge_forecasts(v_held::uuid[]);
  perform ops.review_requests(v_held::uuid[]);
  perform core.complete_jobs('FORECAST', v_held);
end $$;
comment on function ops.store_forecasts is
  'Finishes FORECAST jobs. Each result repeats its claim, and adds the service''s opportunities in order of start.';

create or replace function ops.end_all_forecasts() returns trigger
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform ops.end_forecasts(p_all => true);
  perform core.wake('FORECAST');
  return null;
end $$;

-- At commit, so that an uncommitted ops.forget_forecasts locks no job.
drop trigger if exists forget_forecasts on core.operator_action;
create constraint trigger forget_forecasts after insert on core.operator_action deferrable initially deferred
for each row when (new.verb = 'forget_forecasts') execute function ops.end_all_forecasts();

create or replace function ops.forget_forecasts() returns integer
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_forgotten constant integer := (select count(*) from core.job j where j.kind = 'FORECAST');
begin
  perform core.record_action('forget_forecasts', 'FORECAST', format('%s requests', v_forgotten));
  return v_forgotten;
end $$;
comment on function ops.forget_forecasts is
  'Removes every forecast, at commit. A pod with TGU_OPPORTUNITIES_URL then makes them all anew.';

revoke all on all routines in schema ops from public;
grant execute on function ops.claim_forecasts, ops.store_forecasts to tgu_bridge;
grant execute on function ops.forget_forecasts to tgu_operator;

commit;
