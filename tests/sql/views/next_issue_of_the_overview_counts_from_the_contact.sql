begin;
select plan(1);

-- 1 is due at 06:00. 2 starts much later, but is uploaded ahead, at 05:00.
select test.planned_fleet(1, 2);
update tgu.planned_plan set status = 'SUPERSEDED'
where start_time < case spacecraft_id when '1' then test.at('7h') else test.at('13h') end;
update tgu.planned_plan set contact_start = test.at('5h'), contact_end = test.at('5h 10 min')
where plan_id = (test.plan_at('13h', '2')).plan_id;

select is((select summary from ops.overview() where topic = 'Next issue'), '2026-03-01T04:00:00Z for 2',
  'the overview names the plan that is due first, not the one that starts first');

select * from finish();
rollback;
