begin;
select plan(11);

select test.act_at_once();
set local role tgu_operator;

select tgu.set_station('NEW', antennas => 3);
select results_eq('select kpp_id, antennas, turnaround, contacts from tgu.station_load',
  $$values ('NEW', 3, interval '2 min', 0::bigint)$$, 'before any pass names it');
select tgu.set_station('NEW', turnaround => '5 min');
select results_eq('select antennas, turnaround from tgu.station', $$values (3, interval '5 min')$$,
  'what is left out stays');
select is((select note from core.operator_action order by action_id desc limit 1), 'antennas 3, turnaround 00:05:00',
  'it is recorded');
select lives_ok($$select tgu.declare_outage('NEW', null, null, 'not built yet')$$, 'and may have an outage');

select throws_ok($$select tgu.set_station('B')$$, 'TG422', 'B needs 1 to 1000 antennas, not null');
select throws_ok($$select tgu.set_station('B', 0)$$, 'TG422', 'B needs 1 to 1000 antennas, not 0');
select throws_ok($$select tgu.set_station('B', 1, '2 hours')$$, 'TG422', null, 'a turnaround of hours');
select throws_ok($$select tgu.set_station(' ', 1)$$, 'TG422', 'a station needs an id');

select tgu.forget_station('NEW');
select is_empty('table tgu.station', 'it can be forgotten');
select throws_ok($$select tgu.forget_station('NEW')$$, 'TG404', null, 'once');
select throws_ok($$insert into tgu.station values ('B', 1, '0')$$, '42501', null, 'only verbs write it');

select * from finish();
rollback;
