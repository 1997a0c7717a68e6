begin;
select plan(4);

select test.planned_fleet(1, 2, 3), test.calmly_at('0h'), tgu.forget_station('A');

select results_eq('select kind, subject from ops.attention', $$values ('ANTENNAS_UNKNOWN', 'A')$$, 'one row a station');
select matches(detail, 'need 3 at once, at 2026-03-01T01:00:00Z', 'with the peak') from ops.attention;
select is(test.what_if($$select test.sync(1)$$, 'select test.kinds()'), '{}', 'none while no contacts overlap');

select replace(remedy, '<how many>', '2') from ops.attention \gexec
select is(test.kinds(), '{}', 'the remedy clears it');

select * from finish();
rollback;
