begin;
select plan(5);

select test.planned_fleet();
select is(ops.report_pod('pod', '{}'), true, 'a pod is asked to tick while there is no heartbeat');

set local client_min_messages = error;
alter table core.job add constraint no_more_syncs check (kind <> 'SYNC') not valid;
select sandbox.set_clock(test.at('1h')), test.tick();

select results_eq($$select step::text, last_error ~ 'no_more_syncs' from ops.heartbeat where succeeded_at is null$$,
  $$values ('SYNC_FLEET', true)$$, 'the heartbeat names the step that failed, and why');
select is((test.plan_at('1h')).status, 'EXPIRED', 'the later steps ran');
select is(ops.report_pod('pod', '{}'), false, 'a fresh heartbeat needs no pod');

select sandbox.travel('2 min');
select is(ops.report_pod('pod', '{}'), true, 'a stale one does');

select * from finish();
rollback;
