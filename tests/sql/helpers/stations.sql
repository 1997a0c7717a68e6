-- Scenarios with antennas, on top of those in planning.sql.

-- Stores a rebuild of one spacecraft, and leaves the jobs of the others pending. Returns the job's status.
create function test.store_chain(p_spacecraft_id text, p_links tgu.link[]) returns text
language plpgsql as $$
declare
  v_claims core.claim[];
begin
  perform tgu.request_rebuild(p_spacecraft_id);
  v_claims := array(select (c.key, c.lease, null, null)::core.claim from tgu.claim_rebuilds('test', 100000) c);
  perform tgu.store_chains(jsonb_build_array(
    (c.key, c.lease, (test.state(c.key)).revision, p_links)::tgu.calculated_chain))
  from unnest(v_claims) c where c.key = p_spacecraft_id;
  perform core.release_jobs('REBUILD', array[c.key], array[c.lease]) from unnest(v_claims) c;
  return (test.job('REBUILD', p_spacecraft_id)).status;
end $$;

-- At 00:00 station A has one antenna. Spacecraft 1 has plans at 01:00 and 07:00, and 2 at 02:00 and 08:00.
create function test.two_on_one_antenna() returns void
language plpgsql as $$
begin
  perform sandbox.set_clock(test.at('0h')), test.sync(1, 2), tgu.set_station('A', 1);
  perform test.refresh('1h', '2h', '7h', '8h', '13h', '14h');
  perform test.store_chain('1', test.links('{1h,7h,13h}')), test.store_chain('2', test.links('{2h,8h,14h}'));
end $$;

-- A chain as the fleet job reports it, from the present revision.
create function test.fleet_chain(p_spacecraft_id text, p_boundaries interval[]) returns jsonb
language sql
return jsonb_build_array(
  (p_spacecraft_id, null, (test.state(p_spacecraft_id)).revision, test.links(p_boundaries))::tgu.calculated_chain);

create function test.live_plans(p_spacecraft_id text) returns text[]
language sql
return array(select p from unnest(test.plans(p_spacecraft_id)) p where p not like '%SUPERSEDED');

create function test.usable_hours(p_spacecraft_id text default '1') returns double precision[]
language sql
return array(
  select date_part('epoch', s - test.at('0h')) / 3600 from tgu.chain_inputs(p_spacecraft_id) i, unnest(i.pass_starts) s);
