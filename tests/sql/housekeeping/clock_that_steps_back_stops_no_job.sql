begin;
select plan(7);

select test.planned_fleet(1, 2), test.calmly_at('0h');
select tgu.request_rebuild('1');
select test.lease('REBUILD'), tgu.request_refresh('2');

-- pgmq reads the real clock, so its side of the step is made by hand.
select sandbox.set_clock(test.at('-3h'));
update pgmq.q_tgu_refresh set vt = vt + '3h';
update pgmq.q_tgu_rebuild set vt = vt + '3h';

select is_empty('table ops.live_pod', 'a pod that was last seen ahead of the clock is not taken to be alive');
select ok('STALE_TICK' = any (test.kinds()), 'nor is the tick taken to be running');
select ok(ops.report_pod('pod', '{sync}'), 'so a pod is asked to run it');

select test.tick();
select is((test.job('SYNC', 'fleet')).status, 'PENDING', 'NSI is read');
select isnt(test.lease('REFRESH'), null, 'a pending job runs');
select is(test.lease('REBUILD'), null, 'a running job keeps its lease');
select cmp_ok(core.seconds_until_job('REBUILD'), '<=', 300::float8, 'which ends as soon as any other');

select * from finish();
rollback;
