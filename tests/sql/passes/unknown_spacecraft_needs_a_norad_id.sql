begin;
select plan(3);

select results_eq(
  $$select item, outcome from tgu.apply_signals('[{"spacecraft_id": "x", "norad_id": 7}, {"spacecraft_id": "y"}]')$$,
  $$values (2, 'DROPPED')$$, 'a signal without one is dropped');

select test.refresh('1h', '7h');
select results_eq('select spacecraft_id, norad_id from tgu.spacecraft_visibility_snapshot',
  $$values ('x', 7::bigint)$$, 'one with it fetches passes');
select is_empty('table tgu.plan_recalculation_job', 'but only NSI makes a spacecraft one to plan for');

select * from finish();
rollback;
