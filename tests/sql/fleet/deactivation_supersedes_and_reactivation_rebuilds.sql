begin;
select plan(6);

select test.planned_fleet(1, 2);
select test.issue();
select (test.plan_at('7h')).plan_id \gset

select test.sync(2);
select is(test.plans(), '{1-7 WAITING_DECISION,7-13 SUPERSEDED,13-19 SUPERSEDED}', 'only PLANNED plans are superseded');
select is((test.job('REBUILD')).status, 'DONE', 'nothing is planned for it');
select is(pass_starts, '{}', 'a rebuild by hand would see no passes') from tgu.chain_inputs('1');

select test.sync(1, 2);
select test.refresh('1h', '7h', '13h', '19h');
select test.rebuild('7h', '13h', '19h');
select is(test.plans(), '{1-7 WAITING_DECISION,7-13 PLANNED,13-19 PLANNED}',
  'back, it is planned from the same passes');
select is((test.plan_at('7h')).plan_id, :'plan_id', 'under the same ids');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
