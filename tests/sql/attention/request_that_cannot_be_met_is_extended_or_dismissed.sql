begin;
select plan(4);

select test.calmly_at('0h'), ops.report_pod('forecaster', '{forecast}'), test.order('a'), test.forecast();
select is(test.kinds(), '{CANNOT_BE_MET}', 'a request without an opportunity shows two days before its end');
select imaging.change_request(test.request_id('a'), ends_at => test.at('3 days'));
create temp table running as select test.forecast_results() as results;
select is(test.kinds(), '{}', 'a change clears it without waiting for the service');
select ops.store_forecasts(results) from running;
select is(test.kinds(), '{CANNOT_BE_MET}', 'it returns if that did not help');
select test.paste('CANNOT_BE_MET');
select test.calmly_at('1h'), ops.report_pod('forecaster', '{forecast}'), test.forecast();
select is(test.kinds(), '{}', 'once dismissed it stays so');

select * from finish();
rollback;
