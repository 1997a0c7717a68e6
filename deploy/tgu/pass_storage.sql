-- Storing what ballistics answered.
begin;

create or replace function tgu.keep_passes(p_replies tgu.fetched_passes[], p_changed text[], p_unchanged text[])
returns void
language plpgsql as $$
declare
  v_now constant timestamptz := core.now();
begin
  update tgu.spacecraft_visibility_snapshot v set fetched_at = v_now where v.spacecraft_id = any (p_unchanged);

  insert into tgu.spacecraft_visibility_snapshot (
    spacecraft_id, norad_id, payload_json, payload_hash, fetched_at, visibility_from, visibility_to,
    pass_kpp_ids, pass_starts, pass_ends)
  select r.key, r.norad_id, r.payload, encode(sha256(convert_to(r.payload, 'UTF8')), 'hex'), v_now, r.starts[1],
    (select max(p.pass_end) from (select unnest(r.ends)) p (pass_end)), r.kpp_ids, r.starts, r.ends
  from unnest(p_replies) r
  where r.key = any (p_changed)
  on conflict (spacecraft_id) do update
  set norad_id = excluded.norad_id, payload_json = excluded.payload_json, payload_hash = excluded.payload_hash,
      fetched_at = v_now, visibility_from = excluded.visibility_from, visibility_to = excluded.visibility_to,
      pass_kpp_ids = excluded.pass_kpp_ids, pass_starts = excluded.pass_starts, pass_ends = excluded.pass_ends,
      updated_at = v_now;
end $$;
comment on function tgu.keep_passes is
  'Stores the replies of the changed spacecraft, and notes the time for the others.';

create or replace function tgu.store_passes(p_replies tgu.fetched_passes[]) returns void
language plpgsql security definer set search_path = pg_catalog, pg_temp
set plan_cache_mode = force_generic_plan set enable_seqscan = off set jit = off as $$
declare
  v_keys      text[];
  v_leases    uuid[];
  v_held      integer[];
  v_reply     record;
  v_changed   text[] := array[]::text[];
  v_unchanged text[] := array[]::text[];
  v_standing  text[];
begin
  select array_agg(r.key), array_agg(r.lease) into v_keys, v_leases from unnest(p_replies) r;
  perform tgu.lock_spacecraft(v_keys);
  v_held := core.held_items('REFRESH', v_keys, v_leases);
  -- A pod that lost a lease and claimed the job again may bring two replies for one spacecraft.
  if cardinality(v_held) < cardinality(p_replies) then
    p_replies := array(select p_replies[i] from unnest(v_held) i);
  end if;

  -- The passes are compared too: the same body reads differently once a pod's time zone or field names are mended.
  for v_reply in
    select r.key, r.starts, r.ends, last.is_same, last.shortfall
    from unnest(p_replies) r
    left join lateral (
      select (v.pass_starts, v.pass_ends, v.pass_kpp_ids, v.payload_json) = (r.starts, r.ends, r.kpp_ids, r.payload)
          as is_same,
        (select * from tgu.pass_shortfall(v.pass_starts, v.pass_ends, r.starts, r.ends)) as shortfall
      from tgu.spacecraft_visibility_snapshot v
      where v.spacecraft_id = r.key and v.norad_id = r.norad_id
      limit 1) last on true
    order by r.key collate "C"
  loop
    if tgu.doubt_reply(v_reply.key, v_reply.shortfall, p_pass_starts => v_reply.starts, p_pass_ends => v_reply.ends)
    then
      perform core.fail_job('REFRESH', v_reply.key, v_reply.shortfall);
    elsif v_reply.is_same then
      v_unchanged := v_unchanged || v_reply.key;
    else
      v_changed := v_changed || v_reply.key;
    end if;
  end loop;

  perform tgu.keep_passes(p_replies, v_changed, v_unchanged);
  perform tgu.review_committed_plans(v_changed);
  perform core.complete_jobs('REFRESH', v_changed || v_unchanged);

  v_standing := tgu.standing_chains(p_replies, v_changed);
  perform tgu.replan(array(select unnest(v_changed) except select unnest(v_standing)), 'PASSES_CHANGED');
  if v_standing <> '{}' then
    -- What the rebuild would have done besides: void a fleet job under way, which may have chosen passes that are gone
    -- now, and ask for the hourly one.
    update tgu.spacecraft_planning_state s set revision = s.revision + 1, updated_at = core.now()
    where s.spacecraft_id = any (v_standing);
    perform tgu.replan_fleet_if_due(null);
  end if;
end $$;
comment on function tgu.store_passes is
  'Finishes REFRESH jobs with each body as received and its passes in order of start. '
  'New passes rebuild the chain, unless it stands.';

revoke all on all routines in schema tgu from public;
grant execute on function tgu.store_passes to tgu_bridge;

commit;
