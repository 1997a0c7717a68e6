begin;
select plan(4);

select test.planned_fleet();
select array_agg(ctid order by ctid) as row_versions, (test.state()).chain_version from tgu.planned_plan \gset

select test.recalculate('{1h,7h,13h,19h}');
select is(test.plans(), '{1-7 PLANNED,7-13 PLANNED,13-19 PLANNED}', 'the chain is stored once');
select is(array_agg(ctid order by ctid), :'row_versions', 'no row is written again') from tgu.planned_plan;
select is((test.state()).chain_version, :chain_version::bigint, 'the chain keeps its version');
select is((test.job('REBUILD')).status, 'DONE', 'the job is done');

select * from finish();
rollback;
