begin;
select plan(6);

select test.calmly_at('0h'), ops.report_pod('forecaster', '{forecast}'), test.order(n::text) from generate_series(1, 3) n;
select core.fail_jobs('FORECAST', array_agg(key), array_agg(lease), array_agg('out of reach'::text))
from ops.claim_forecasts('pod', 10);
select is(test.kinds(), '{FAILED_JOB}', 'an outage of the service is one row');
select test.calmly_at('1h'), ops.report_pod('forecaster', '{forecast}');
update core.job set requested_at = core.now() where kind = 'FORECAST';  -- as when a job that gave up is queued again
select is((select since from ops.attention), test.at('0h'), 'which shows since it began');
select test.paste('FAILED_JOB');
select is(test.forecast(test.opportunity('9h')), 3, 'its remedy runs the jobs again');
select is(test.kinds(), '{}', 'which clears it');

select ops.retire_pod('forecaster');
select is(test.kinds(), '{NO_POD}', 'forecasts that no pod refreshes show');
select test.paste('NO_POD');
select is(test.kinds() || array(select start_time::text from imaging.opportunity), '{}', 'until they are forgotten');

select * from finish();
rollback;
