begin;
select plan(1);

select test.planned_fleet();
select tgu.declare_outage('A', null, test.at('2h'), 'storm');
select core.fail_jobs('REBUILD', array[key], array[lease], '{broken}') from tgu.claim_rebuilds('pod', 1);

select test.decide(test.issue(null), 'ACCEPTED');
select is(test.open_flags(), '{OUTAGE_HITS_PLAN}');

select * from finish();
rollback;
