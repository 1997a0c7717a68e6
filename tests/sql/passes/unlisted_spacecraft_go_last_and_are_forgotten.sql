begin;
select plan(7);

select test.planned_fleet(1, 2);
create function pg_temp.signal(p_first integer, p_last integer) returns setof text language sql as $$
  select r.cause
  from tgu.apply_signals((
    select jsonb_agg(jsonb_build_object('spacecraft_id', n::text, 'norad_id', n))
    from generate_series(p_first, p_last) n)) r
$$;

select is(array(select pg_temp.signal(1001, 2001)),
  array['there is no spacecraft ''2001'', and tgu.unlisted_spacecraft is full'], 'a thousand are kept, and no more');
select is_empty('select pg_temp.signal(1, 2)', 'listed spacecraft are still heard');
select set_eq($$select key from tgu.claim_refreshes('pod', 16)$$, '{1,2}'::text[], 'and are fetched first');
select is((select count(*) from tgu.claim_refreshes('pod', 16)), 16::bigint, 'then come the others');

select sandbox.set_clock(test.at('2h')), pg_temp.signal(1001, 1001);
select test.sync(1, 2, 1002);
select sandbox.set_clock(test.at('25h'));
select ops.run_step('PRUNE');
select set_eq('select spacecraft_id from tgu.spacecraft_planning_state', '{1,2,1001,1002}'::text[],
  'a day after its last signal, one that NSI has not listed is forgotten');
select set_eq($$select key from core.job where kind = 'REFRESH'$$, '{1,2,1001,1002}'::text[], 'with its job');
select is_empty('select * from ops.check_invariants()', 'and its message');

select * from finish();
rollback;
