begin;
select plan(9);

select test.calmly_at('0h');
create function pg_temp.report(p_offset integer, p_cause text default null) returns void language sql as $$
  update ops.consumer_position set since = since - interval '20 seconds';
  select ops.report_consumer('pod', 'routes', 'routes.v1', array['partition 0, offset ' || p_offset], '{300}', p_cause);
$$;

select pg_temp.report(1), pg_temp.report(2), pg_temp.report(3), pg_temp.report(3);
select is(test.kinds(), '{}', 'a consumer with lag is not stuck while it moves');
select pg_temp.report(3, 'its batch has waited 40 s for the database');
select results_eq('select kind, subject, detail from ops.attention',
  $$values ('CONSUMER_STUCK', 'routes', 'routes.v1 is not being read at partition 0, offset 3, where the lag is 300: '
    'pod pod: its batch has waited 40 s for the database')$$, 'one that stands still shows with its cause');
select ops.report_consumer('pod', 'routes', 'routes.v1', '{}', '{}', null);
select is(test.kinds(), '{}', 'until it has caught up');

select core.store_waiting_messages('routes', 'routes.v1', '{0}', '{3}', '{k}', '{v}', '{r}');
select is(test.kinds(), '{}', 'a message may wait for a moment');
update core.waiting_message set waiting_since = waiting_since - interval '1 minute';
select is(test.kinds(), '{CONSUMER_STUCK}', 'but not for a minute');

-- A sighting from before the server started does not count, and this server may be new.
select pg_sleep_until(pg_postmaster_start_time() + '17 seconds');
insert into ops.open_transaction
select pid, virtual_transaction, clock_timestamp() - interval '16 seconds' from ops.locking_transaction
where pid = pg_backend_pid();
select is(test.kinds(), '{BLOCKED}', 'an open transaction is its likelier cause');
select throws_ok($$select ops.end_transaction(pg_backend_pid(), 'x')$$, 'TG409', null, 'nobody ends their own session');
delete from ops.open_transaction;
delete from core.waiting_message;

select ops.report_lost_messages('routes.v1', 0, 4, 9), ops.report_lost_messages('routes.v1', 0, 4, 9);
select is(test.kinds(), '{MESSAGES_LOST}', 'a loss shows once, however many pods find it');
select test.paste('MESSAGES_LOST');
select is(test.kinds(), '{}', 'until it is dismissed');

select * from finish();
rollback;
