begin;
select plan(3);

select test.planned_fleet();
select test.recalculate('{2h,8h,13h}');

select is(test.plans(), '{1-7 SUPERSEDED,2-8 PLANNED,7-13 SUPERSEDED,8-13 PLANNED,13-19 SUPERSEDED}',
  'plans that are not in the new chain are superseded');
select is(array(select superseded_by_plan_id from tgu.planned_plan where status = 'SUPERSEDED' order by start_time),
  array[(test.plan_at('2h')).plan_id, (test.plan_at('8h')).plan_id, null],
  'each names the plan that covers most of it, if there is one');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
