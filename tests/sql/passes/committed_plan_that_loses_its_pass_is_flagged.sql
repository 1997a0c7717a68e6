begin;
select plan(5);

select test.planned_fleet();
select test.decide(test.issue(), 'ACCEPTED');

select test.refetch('{1h 30s,7h}');
select is(test.open_flags(), '{}', 'a pass may drift by the tolerance');

select test.refetch('{1h 31s,7h}');
select is(test.open_flags(), '{PASS_GONE}', 'past it the plan is flagged');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'and left alone');

select test.refetch('{55 min,7h}');
select is(test.open_flags(), '{}', 'the flag goes when a pass covers the start again');

select test.refetch('{50 min,7h}');
select is(test.open_flags(), '{PASS_GONE}', 'a pass that ends at the start does not');

select * from finish();
rollback;
