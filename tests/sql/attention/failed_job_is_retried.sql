begin;
select plan(8);

select test.planned_fleet(), test.calmly_at('0h');
select tgu.request_sync(), test.fail_all('SYNC', E'HTTP 503\n\x1b[2J');
select results_eq('select kind, subject, detail from ops.attention',
  $$values ('FAILED_JOB', 'SYNC fleet', 'Still trying: HTTP 503 [2J')$$, 'a job that backs off shows, on one line');
select test.paste('FAILED_JOB');
select test.sync(1);
select is(test.kinds(), '{}', 'the remedy ends the back-off');

update core.settings set max_job_attempts = 1;
select tgu.request_rebuild('1'), test.fail_all('REBUILD', 'broken');
select is((select detail from ops.attention), 'Gave up: broken', 'a FAILED job shows');
select test.paste('FAILED_JOB');
select is((select detail from ops.attention), 'Still trying: broken', 'the remedy revives it');
select test.rebuild('1h', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'and a good run clears it');
select throws_ok($$select ops.retry_job('REBUILD', '1')$$, 'TG409', null, 'a sound job is not retried');
select throws_ok($$select ops.retry_job('REBUILD', null)$$, 'TG404', null, 'nor one that does not exist');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
