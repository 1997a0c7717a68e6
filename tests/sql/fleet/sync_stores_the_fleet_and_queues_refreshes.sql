begin;
select plan(5);

select test.sync_list('[{"norad_id": 25544, "nsi_id": "7", "business_key": "iss", "name": "O''Brien", "mission": "m"},
  {"norad_id": 2}]');

select results_eq($$select norad_id, nsi_id, business_key, name, mission, active from tgu.spacecraft_snapshot
    where spacecraft_id = '25544'$$,
  $$values (25544::bigint, '7', 'iss', 'O''Brien', 'm', true)$$, 'a spacecraft is stored under its NORAD number');
select set_eq($$select spacecraft_id from tgu.visibility_refresh_job where status = 'PENDING'$$, '{2,25544}'::text[],
  'each gets a refresh');
select is_empty('table tgu.plan_recalculation_job', 'and no rebuild, while it has no passes');

select test.refresh('1h');
select test.sync_list('[{"norad_id": 25544, "name": "renamed"}]');
select results_eq('select name, active from tgu.spacecraft_snapshot order by norad_id',
  $$values (null, false), ('renamed', true)$$, 'the next sync updates one and deactivates the other');
select set_eq($$select spacecraft_id from tgu.visibility_refresh_job where status = 'PENDING'$$, '{25544}'::text[],
  'only the active one is refreshed');

select * from finish();
rollback;
