begin;
select plan(3);

select test.planned_fleet(1, 2, 3, 4);
select test.issue();
select tgu.request_rebuild(spacecraft_id) from tgu.spacecraft_snapshot;

select tgu.store_chains(jsonb_agg((key, lease, revision, links)::tgu.calculated_chain))
from tgu.claim_rebuilds('pod', 9) join (values
  ('1', test.links('{6h,12h}')),
  ('2', test.links('{7h,13h}') || test.links('{14h,20h}')),
  ('3', test.links('{8h,8h}')),
  ('4', test.links('{7h,14h}'))) chain (key, links) using (key);

select set_eq('select spacecraft_id from tgu.plan_recalculation_job where last_error is not null', '{1,2,3}'::text[],
  'an overlap with a committed plan, a gap and a plan of no length each fail their job');
select is(test.plans('1'), '{1-7 WAITING_DECISION,7-13 PLANNED,13-19 PLANNED}', 'and store nothing');
select is((test.plan_at('7h', '4')).end_time, test.at('14h'), 'the sound chain of the batch is stored');

select * from finish();
rollback;
