begin;
select plan(4);
select test.planned_fleet(variadic array(select generate_series(1, 70)::bigint));
create function test.contacts(p_hours integer) returns setof json
language sql
begin atomic
  select json_array_elements(
    ops.console_stations(test.at('0h'), p_hours, 10, 0) #> '{items,0,contacts}');
end;

select is((select count(c ->> 'planId') from test.contacts(12) c), 140::bigint,
  'up to 200 contacts lead to their plans');
select is(array(select c ->> 'count' from test.contacts(24) c), '{70,70,70}', 'more are counted in slots');

select test.issue();
insert into tgu.station (kpp_id, antennas, turnaround) values ('0 idle', 1, '0'), ('A', 69, '0');
select is(ops.console_stations(null, 24, 1, 0) #>> '{items,0,kppId}', 'A',
  'an overbooked station comes first');
select is(ops.console_stations(null, 24, 1, 9) #>> '{items,0,kppId}', '0 idle',
  'stations have pages of their own');

select * from finish();
rollback;
