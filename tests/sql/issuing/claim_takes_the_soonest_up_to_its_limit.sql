begin;
select plan(2);

select test.planned_fleet(1, 2, 3);
select test.recalculate('{30 min,7h}', '3'), test.recalculate('{40 min,7h}', '2');

select set_eq($$select spacecraft_id from tgu.claim_due_plans('pod', 2)$$, '{2,3}'::text[], 'the two that start first');
select is((test.plan_at('1h')).status, 'PLANNED', 'the third is left for the next claim');

select * from finish();
rollback;
