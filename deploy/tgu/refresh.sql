-- Asking ballistics for passes.
begin;

create or replace view tgu.visibility_refresh_job as
select s.spacecraft_id, coalesce(c.norad_id, s.signalled_norad_id) as norad_id, j.status, j.reason,
  j.locked_by, j.locked_until, j.attempts, j.requested_at, j.updated_at, j.last_error
from tgu.spacecraft_planning_state s
join core.job j on j.kind = 'REFRESH' and j.key = s.spacecraft_id
left join tgu.spacecraft_snapshot c using (spacecraft_id);
comment on view tgu.visibility_refresh_job is 'Each spacecraft''s job of reading its passes from ballistics.';

create or replace function tgu.request_refresh(spacecraft_id text) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
begin
  perform tgu.require_spacecraft(spacecraft_id);
  perform core.record_action('request_refresh', spacecraft_id);
  perform core.run_now('REFRESH', array[spacecraft_id], 'REQUESTED');
end $$;
comment on function tgu.request_refresh is
  'Reads a spacecraft''s passes from ballistics now, and rebuilds its chain if they call for that.';

create or replace function tgu.apply_signals(p_signals jsonb)
returns table (item integer, outcome text, error_class text, cause text)
language plpgsql security definer set search_path = pg_catalog, pg_temp as $$
declare
  v_known text[];
  v_new   text[];
begin
  perform core.commit_durably();

  select array_agg(s.spacecraft_id) into v_known
  from tgu.spacecraft_snapshot s
  where s.spacecraft_id = any (array(select m ->> 'spacecraft_id' from jsonb_array_elements(p_signals) m));

  -- For a spacecraft that NSI lists, NSI's number stands: a wrong one would plan on another's passes.
  select tgu.remember_unlisted(array_agg(m.spacecraft_id), array_agg(m.norad_id)) into v_new
  from jsonb_to_recordset(p_signals) m (spacecraft_id text, norad_id bigint)
  where m.norad_id is not null and m.spacecraft_id not in (select unnest(v_known))
  having count(*) > 0;

  perform core.enqueue('REFRESH', v_known || v_new, 'KAFKA_VISIBILITY_CHANGED');

  return query
  select m.position::integer, 'DROPPED', null,
    format('there is no spacecraft %L, and %s', m.signal ->> 'spacecraft_id',
      case when m.signal ->> 'norad_id' is null then 'no noradId' else 'tgu.unlisted_spacecraft is full' end)
  from jsonb_array_elements(p_signals) with ordinality m (signal, position)
  where m.signal ->> 'spacecraft_id' not in (select unnest(v_known || v_new));
end $$;
comment on function tgu.apply_signals is
  'Queues a refresh for each "windows changed" message, and returns those that it drops.';

create or replace function tgu.pass_window(out time_start timestamptz, out time_stop timestamptz)
language sql stable security definer set search_path = pg_catalog, pg_temp
begin atomic
  select date_trunc('minute', core.now()), date_trunc('minute', core.now()) + s.external_points_lookahead
  from tgu.settings s;
end;
comment on function tgu.pass_window is 'The period that ballistics is asked about.';

create or replace function tgu.claim_refreshes(p_worker text, p_limit integer)
returns table (key text, lease uuid, lease_seconds integer, alone boolean,
               norad_id bigint, time_start timestamptz, time_stop timestamptz)
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_claims constant core.claim[] := array(
    select core.claim_jobs('REFRESH', p_worker, p_limit, tgu.refreshes_ahead_of_unlisted(p_limit)));
begin
  return query
  select j.key, j.lease, j.lease_seconds, j.alone, coalesce(c.norad_id, s.signalled_norad_id), w.time_start, w.time_stop
  from tgu.pass_window() w, unnest(v_claims) j
  join tgu.spacecraft_planning_state s on s.spacecraft_id = j.key
  left join tgu.spacecraft_snapshot c using (spacecraft_id);
end $$;
comment on function tgu.claim_refreshes is 'Leases REFRESH jobs, each with what to ask ballistics for.';

-- tgu/pass_storage takes its place.
drop function if exists tgu.store_passes(jsonb);

revoke all on all routines in schema tgu from public;
grant select on tgu.visibility_refresh_job to tgu_reader;
grant execute on function tgu.request_refresh to tgu_operator, tgu_bridge;
grant execute on function tgu.pass_window to tgu_reader, tgu_bridge;
grant execute on function tgu.claim_refreshes to tgu_bridge;
-- An operator replays a dead letter through the function that it was meant for.
grant execute on function tgu.apply_signals to tgu_bridge, tgu_operator;

commit;
