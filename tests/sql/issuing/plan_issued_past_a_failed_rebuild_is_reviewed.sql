begin;
select plan(2);

select test.planned_fleet();
select tgu.declare_outage('A', null, test.at('2h'), 'storm');
select core.fail_jobs('REBUILD', array[key], array[lease], '{broken}') from tgu.claim_rebuilds('pod', 1);

select isnt(test.issue(), null, 'the plan is issued from the chain that is stored');
select is(test.open_flags(), '{OUTAGE_HITS_PLAN}', 'and flagged, because its station is out');

select * from finish();
rollback;
