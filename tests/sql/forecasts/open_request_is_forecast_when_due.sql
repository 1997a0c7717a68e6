begin;
select plan(9);

select test.calmly_at('0h'), test.order('a');
select is_empty($$select from core.job where kind = 'FORECAST'$$, 'without a pod that forecasts there is no job');
select is(test.forecast(test.opportunity('9h'), test.opportunity('20h')), 1, 'a new request is forecast at once');
select is(next_opportunity, test.at('9h'), 'its progress gives the next opportunity') from imaging.progress;
select is(test.forecast(), 0, 'and it is not forecast again');

create temp table written as select ctid as place from imaging.stored_opportunity where start_time = test.at('9h');
select test.calmly_at('15 min');
select is(test.forecast(test.opportunity('9h'), test.opportunity('21h')), 1, 'until the interval has passed');
select results_eq('select start_time, ctid in (table written) from imaging.stored_opportunity order by 1',
  $$values (test.at('9h'), true), (test.at('21h'), false)$$, 'only what differs is written');

select test.route('half', test.strip(0, 1), test.at('10 min')), test.calmly_at('16 min');
select is(box2d((test.forecast_results() -> 0 ->> 'area')::geometry)::text, 'BOX(1 0,2 2)',
  'after a route it is forecast for what remains');

select test.calmly_at('9h 1 min');
select is(next_opportunity, test.at('21h'), 'one that has passed is not shown') from imaging.progress;

select test.request('next year', begins_at => test.at('300 days'), ends_at => test.at('301 days'));
select is(test.forecast(), 0, 'a request beyond the horizon waits');

select * from finish();
rollback;
