begin;
select plan(4);

update tgu.settings set issuing_enabled = false;
select test.planned_fleet();
select test.recalculate('{2h,7h,13h}');
select gen_random_uuid() as theirs \gset

select tgu.adopt_plan(:'theirs', '1', test.at('2h'), test.at('7h'), 'A', 'cut-over');
select is(test.plans(), '{1-7 SUPERSEDED,2-7 ACCEPTED,7-13 PLANNED,13-19 SUPERSEDED}',
  'there is one such plan, not two');
select is((test.plan_at('2h')).plan_id, :'theirs', 'it has the id that other services know');
select is((test.plan_at('1h')).superseded_by_plan_id, :'theirs', 'and inherits the plans that the twin had replaced');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
