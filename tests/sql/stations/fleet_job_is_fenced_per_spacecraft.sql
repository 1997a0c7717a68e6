begin;
select plan(10);

select test.two_on_one_antenna();
select test.fleet_chain('1', '{2h,8h,14h}') || test.fleet_chain('2', '{1h,7h,13h}') as swap \gset

select is(tgu.store_fleet(gen_random_uuid(), :'swap'), 0, 'nothing is stored without the lease');
select lease, spacecraft_ids from tgu.claim_fleet('pod', 1) \gset
select set_eq(format('select unnest(%L::text[])', :'spacecraft_ids'), '{1,2}'::text[], 'it may move both');
select is(tgu.store_fleet(:'lease', :'swap'), 2, 'chains that fit only together are stored together');
select is(test.live_plans('1'), '{2-8 PLANNED,8-14 PLANNED}', 'and swap antennas');
select is((test.job('FLEET', 'fleet')).status, 'DONE', 'which asks for no other run');

select test.fleet_chain('1', '{1h,8h,13h}') || test.fleet_chain('2', '{2h,7h,14h}') as back \gset
select tgu.replan_fleet('TEST'), test.lease('FLEET') as lease \gset
select test.issue();
select is(tgu.store_fleet(:'lease', :'back'), 1, 'a spacecraft whose revision has moved holds up no other');
select is(test.live_plans('2'), '{1-7 WAITING_DECISION,7-13 PLANNED}', 'it keeps its plans');
select is(test.live_plans('1'), '{8-13 PLANNED}', 'and the plan that counted on its antenna is left out');
select results_eq($$select kind::text, key collate "default" from core.job where status = 'PENDING' order by 1$$,
  $$values ('FLEET', 'fleet'), ('REBUILD', '1')$$, 'for a rebuild and the next run to mend');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
