begin;
select plan(1);

update tgu.settings set target_plan_duration = '5h', issuing_enabled = issuing_enabled;
update core.settings set max_job_attempts = 3;

select results_eq('select subject, note from core.operator_action order by action_id',
  $$values ('tgu.settings.target_plan_duration', '06:00:00 -> 05:00:00'),
    ('core.settings.max_job_attempts', '10 -> 3')$$,
  'each changed value, with what it was');

select * from finish();
rollback;
