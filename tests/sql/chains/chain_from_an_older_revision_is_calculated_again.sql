begin;
select plan(3);

select test.planned_fleet();
select tgu.request_rebuild('1');
select lease, revision from tgu.claim_rebuilds('pod', 1) \gset
select test.refetch('{1h,7h}');

select tgu.store_chains(jsonb_build_array(('1', :'lease', :revision, test.links('{2h,8h}'))::tgu.calculated_chain));
select is(test.plans(), '{1-7 PLANNED,7-13 PLANNED,13-19 PLANNED}', 'it is not stored');
select results_eq($$select status::text, attempts from test.job('REBUILD')$$, $$values ('PENDING', 0)$$,
  'the job runs again, at no cost in attempts');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
