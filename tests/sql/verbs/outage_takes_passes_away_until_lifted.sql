begin;
select plan(5);

select test.planned_fleet();
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');

select tgu.declare_outage('A', null, test.at('7h 1 min'), 'storm') as outage \gset
select is(pass_starts, array[test.at('13h'), test.at('19h')], 'the rebuild sees no pass that the outage touches')
from tgu.claim_rebuilds('pod', 1);
select is(test.open_flags(), '{OUTAGE_HITS_PLAN}', 'a committed plan on one of them is flagged');

select tgu.lift_outage(:outage);
select is(cardinality(pass_starts), 4, 'lifted, it gives the passes back') from tgu.chain_inputs('1');
select ok((test.job('REBUILD')).run_again, 'rebuilds');
select is(test.open_flags(), '{}', 'and takes the flag away');

select * from finish();
rollback;
