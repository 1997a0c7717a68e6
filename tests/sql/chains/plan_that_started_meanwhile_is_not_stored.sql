begin;
select plan(1);

select test.planned_fleet();
select sandbox.set_clock(test.at('2h'));
select test.recalculate('{2h,7h,13h}');

select is(test.plans(), '{1-7 PLANNED,7-13 PLANNED,13-19 SUPERSEDED}',
  'a chain writes only the future, and leaves a missed plan for the tick');

select * from finish();
rollback;
