begin;
select plan(6);

select test.planned_fleet(1, 2, 3), test.calmly_at('0h'), test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt where spacecraft_id = '1';

select tgu.set_station('A', 2);
select is(test.kinds(), '{STATION_OVERBOOKED,STATION_OVERBOOKED,STATION_OVERBOOKED,GAP}',
  'each plan that stands shows, and so does the gap of the spacecraft whose later plans lost their antenna');
select is(count(*), 1::bigint, 'only an accepted one can be withdrawn') from ops.attention where remedy like 'select%';
select is(test.what_if($$select tgu.set_station('A', 3)$$, 'select test.kinds()'), '{GAP}', 'another antenna clears it');
select is(test.what_if($$select sandbox.set_clock(test.at('1h 10 min'))$$,
  $$select count(*) from ops.attention where kind = 'STATION_OVERBOOKED'$$), '0', 'so does the end of the contacts');
select is_empty('select * from ops.check_invariants()', 'it is no breach');

select replace(remedy, '<why>', 'one antenna is broken') from ops.attention where remedy like 'select%' \gexec
select is(test.kinds(), '{GAP,GAP}', 'the remedy clears it for all, at the price of another gap');

select * from finish();
rollback;
