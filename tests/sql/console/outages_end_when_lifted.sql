begin;
select plan(3);
select test.planned_fleet();
create function test.outage_end() returns json
language sql
return ops.console_stations(test.at('0h'), 24, 10, 0) #> '{items,0,outages,0,end}';

select tgu.declare_outage('A', test.at('2h'), 'infinity', 'storm');
select is(test.outage_end()::text, 'null', 'an outage until further notice has no end');

select sandbox.set_clock(test.at('3h'));
select tgu.lift_outage(outage_id) from tgu.station_outage;
select is(test.outage_end() #>> '{}', '2026-03-01T03:00:00Z', 'it ends when it is lifted');

update tgu.station_outage set lifted_at = test.at('1h');
select is(test.outage_end()::text, null, 'one lifted before it began is not shown');

select * from finish();
rollback;
