-- Scenarios for starts by message and for lookups, on top of those in planning.sql.

-- As planned_fleet, with start_by_message on.
create function test.fleet_by_message(variadic p_norad_ids bigint[] default '{1}') returns void
language plpgsql as $$
begin
  perform test.planned_fleet(variadic p_norad_ids);
  update tgu.settings set start_by_message = true;
end $$;

-- Finishes every lookup that is due with this answer from Camunda, and returns how many there were.
create function test.look_up(
  p_instance_keys bigint[], p_state text default 'ACTIVE', p_incident text default null, p_error text default null)
returns integer
language plpgsql as $$
declare
  v_results constant tgu.lookup_result[] := array(
    select (c.key, c.lease, c.attempt_id, p_instance_keys, case when p_instance_keys is not null then p_state end,
      p_incident, p_error)::tgu.lookup_result
    from tgu.claim_lookups('test', 100000) c);
begin
  perform tgu.store_lookups(to_jsonb(v_results));
  return cardinality(v_results);
end $$;
