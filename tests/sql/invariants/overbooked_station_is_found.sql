begin;
select plan(3);

select test.two_on_one_antenna();
create function pg_temp.breach_after(p_statement text) returns text language sql
return test.what_if('set local session_replication_role = replica; ' || p_statement,
  $$select string_agg(detail, ', ') from ops.check_invariants() where invariant = 'no station is overbooked'$$);

select is(pg_temp.breach_after($$update tgu.planned_plan set contact_end = test.at('1h 59 min')
  where start_time = test.at('1h')$$), 'contacts at 2026-03-01T02:00:00Z: 2; antennas: 1', 'among PLANNED plans');

update tgu.settings set notification_before_start = '2h';
select sandbox.set_clock(test.at('1 min')), test.issue();
select is(pg_temp.breach_after($$update tgu.station set turnaround = '55 min'$$),
  'contacts at 2026-03-01T02:00:00Z: 2; antennas: 1, contacts at 2026-03-01T08:00:00Z: 2; antennas: 1',
  'and among issued ones');
select tgu.set_station('A', turnaround => '55 min');
select is(pg_temp.breach_after('select'), null, 'but not if they were issued before the station changed');

select * from finish();
rollback;
