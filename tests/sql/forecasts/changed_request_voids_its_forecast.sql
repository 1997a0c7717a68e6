begin;
select plan(6);

select test.calmly_at('0h'), test.order('a'), test.forecast(test.opportunity('9h'));
select imaging.change_request(test.request_id('a'), max_roll_angle => 10, min_sun_angle => 20, resolution => 3);
select is_empty('table imaging.opportunity', 'what was found for other limits is not shown');

create temp table running as select test.forecast_results(test.opportunity('10h')) as results;
select ok(results @> '[{"max_roll_angle": 10, "min_sun_elevation": 20, "resolution": 3, "survey_type": "OPTICS"}]',
  'the new limits are asked about') from running;
select imaging.change_request(test.request_id('a'), max_roll_angle => 5);
select ops.store_forecasts(results) from running;
select is_empty('table imaging.opportunity', 'nor is a result that a change overtook');

select test.forecast(test.opportunity('11h'));
select ops.store_forecasts(results) from running;
select results_eq('select start_time from imaging.opportunity', $$values (test.at('11h'))$$,
  'the next run mends it, and a result without its lease changes nothing');

select imaging.delete_request(test.request_id('a'));
select is_empty('table imaging.opportunity', 'a closed request shows none');
select test.forecast();
select is_empty($$select from imaging.stored_opportunity union all select from imaging.forecast
  union all select from core.job where kind = 'FORECAST'$$, 'and leaves no row behind');

select * from finish();
rollback;
