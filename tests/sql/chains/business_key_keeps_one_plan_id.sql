begin;
select plan(4);

select test.planned_fleet();
select (test.plan_at('1h')).plan_id as kept, (test.plan_at('7h')).plan_id as dropped \gset

select test.recalculate('{1h,7h,14h}');
select is((test.plan_at('1h')).plan_id, :'kept', 'a plan that stays in a changed chain keeps its id');

select test.recalculate('{1h,7h,13h}');
select results_eq($$select plan_id, status::text, superseded_by_plan_id from test.plan_at('7h')$$,
  format($$values (%L::uuid, 'PLANNED', null::uuid)$$, :'dropped'), 'a superseded one comes back under its old id');
select throws_ok($$insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id)
  values ('1', test.at('1h'), test.at('7h'), 'A')$$, '23505', null, 'the key is a constraint');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
