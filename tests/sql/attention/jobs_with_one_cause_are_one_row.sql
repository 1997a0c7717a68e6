begin;
select plan(2);

select test.planned_fleet(1, 2, 3), test.calmly_at('0h'), ops.refresh_fleet(), test.fail_all('REFRESH', 'HTTP 503');
select results_eq('select subject from ops.attention', $$values ('REFRESH 1 and 2 more')$$,
  'an outage is one row in a small fleet too');
select ops.retry_job('REFRESH', '2'), test.fail_all('REFRESH', 'malformed');
select is(test.kinds(), '{FAILED_JOB,FAILED_JOB,FAILED_JOB}', 'a few different causes each show');

select * from finish();
rollback;
