begin;
select plan(1);

select test.planned_fleet();
select test.recalculate('{30 min,7h}');
select test.issue();
update tgu.planned_plan set status = 'PLANNED' where start_time = test.at('1h');

select throws_ok($$update tgu.planned_plan set status = 'ISSUING' where start_time = test.at('1h')$$, '23P01', null,
  'a constraint refuses it');

select * from finish();
rollback;
