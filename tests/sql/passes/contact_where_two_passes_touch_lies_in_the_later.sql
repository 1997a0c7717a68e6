begin;
select plan(2);

select test.planned_fleet();
select test.refetch('{50 min 5 s,1h 5 s,7h,13h,19h}');
select tgu.adopt_plan(gen_random_uuid(), '1', test.at('1h'), test.at('6h'), 'A', 'cut-over');
select is(contact_end, test.at('1h 10 min 5 s'), 'an adopted plan gets the pass that begins, not the one that ends')
from tgu.planned_plan where adopted;

select tgu.declare_outage('A', test.at('1h 1 min'), test.at('2h'), 'repairs');
select is(test.open_flags(), '{OUTAGE_HITS_PLAN}', 'and is flagged when that pass is out');

select * from finish();
rollback;
