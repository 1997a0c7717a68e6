begin;
select plan(2);

select core.publish(array(select ('plan ' || n, 'plans', null, 'x', null)::core.event from generate_series(1, 3000) n));
select core.publish(array(
  select ('request ' || n, 'status', null, 'x', null)::core.event from generate_series(1, 5) n));
create temp table sent as select * from core.claim_events('pod', 20);

select results_eq('select topic, count(*)::integer from sent group by 1 order by 1',
  $$values ('plans', 15), ('status', 5)$$, 'events behind a flood leave in the next claim, which is full');
select is((select count(*) from core.claim_events('pod', 5000)), 2985::bigint, 'and no event is leased twice');

select * from finish();
rollback;
