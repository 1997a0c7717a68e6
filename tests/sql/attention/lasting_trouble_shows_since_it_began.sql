begin;
select plan(4);

select test.planned_fleet(), test.calmly_at('0h');
select tgu.request_refresh('1'), test.fail('REFRESH');
update core.settings set max_job_attempts = 1;
select test.calmly_at('20 min'), tgu.request_refresh('1'), test.fail('REFRESH');
select test.calmly_at('40 min'), tgu.request_refresh('1'), test.fail('REFRESH');
select is((select since from ops.attention where kind = 'FAILED_JOB'), test.at('0h'), 'a revived job has failed all along');

select test.refetch('{1h,2h,7h,8h,13h,19h}');
select test.calmly_at('50 min'), tgu.request_refresh('1'), test.fail('REFRESH');
select is((select since from ops.attention where kind = 'FAILED_JOB'), test.at('50 min'), 'a success starts it afresh');

-- No pod reaches the gateway. The plan of 01:00 expires, and one of 02:00 takes its place.
select test.calmly_at('1h 45 min'), test.rebuild('2h', '8h', '13h');
select results_eq($$select since, act_by from ops.attention where kind = 'OVERDUE_PLAN'$$,
  $$values (test.at('0h'), test.at('55 min'))$$, 'a spacecraft that has lost a plan is overdue, though the next has time');

select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('8h', '13h'), test.calmly_at('7h 10 min');
select is((select act_by from ops.attention where kind = 'OVERDUE_PLAN'), test.at('7h 55 min'),
  'an accepted plan puts the loss behind it');

select * from finish();
rollback;
