-- As after an upgrade, ops.forget_forecasts(), or the extension of a request that had just expired.
begin;
select plan(5);

select test.calmly_at('0h'), test.order('a'), test.calmly_at('20h');
create temp table asked as select test.forecast_results(test.opportunity('19h')) as results;
select is((results -> 0 ->> 'time_start')::timestamptz, test.at('8h'), 'it reaches back by passport_delay') from asked;
select ops.store_forecasts(results) from asked;
select is_empty('table imaging.opportunity', 'what has passed is not shown');

select test.calmly_at('21h');
create temp table asked_again as select test.forecast_results() as results;
select is((results -> 0 ->> 'time_start')::timestamptz, test.at('21h'), 'the next one starts now') from asked_again;
select ops.store_forecasts(results) from asked_again;
select ok(not test.is_unmeetable('a'), 'and the request may have been imaged already');

update imaging.settings set max_opportunities = 1;
select ops.forget_forecasts();
set constraints all immediate;
select test.forecast(test.opportunity('19h')), test.calmly_at('21h 1 min');
select is(test.forecast(test.opportunity('30h')), 1, 'a list that the past has filled is soon asked for again');

select * from finish();
rollback;
