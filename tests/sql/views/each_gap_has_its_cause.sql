begin;
select plan(11);

create function pg_temp.after(p_statements text) returns text
language sql
return test.what_if(p_statements, $$
  select string_agg(concat_ws(' ', to_char(start_time at time zone 'UTC', 'HH24'),
    to_char(end_time at time zone 'UTC', 'HH24'), cause, kpp_id), '; ')
  from tgu.gap_causes where spacecraft_id = '1'$$);

select test.planned_fleet(), test.decide(test.issue(), 'ACCEPTED'), test.rebuild('7h', '13h', '19h');
select sandbox.set_clock(test.at('2h'));

select is(pg_temp.after('select'), null, 'an unbroken chain has none');
select is(pg_temp.after($$select tgu.hold_spacecraft('1', 'safe mode')$$), '07 held');
select is(pg_temp.after($$select tgu.declare_outage('A', test.at('6h'), test.at('8h'), 'ice'),
  test.rebuild('13h', '19h')$$), '07 13 outage A');
select is(pg_temp.after($$select tgu.declare_outage('A', test.at('6h'), test.at('8h'), 'ice'),
  test.rebuild('13h', '19h'), sandbox.set_clock(test.at('9h'))$$), '09 13 outage A', 'the cause outlasts the outage');
select is(pg_temp.after($$select tgu.declare_outage('A', test.at('8h'), null, 'ice'), test.rebuild('7h')$$),
  '07 outage A', 'a chain that stops long before its passes do');
select is(pg_temp.after($$select tgu.declare_downtime('1', test.at('6h'), test.at('8h'), 'burn'),
  test.rebuild('13h', '19h')$$), '07 13 downtime');
select is(pg_temp.after($$select tgu.withdraw_plan((test.plan_at('1h')).plan_id, 'lost')$$), '02 07 withdrawn');
select is(pg_temp.after($$select sandbox.set_clock(test.at('8h')), test.tick()$$), '08 13 expired');
select is(pg_temp.after($$select test.recalculate('{13h,19h}')$$), '07 13 no pass');
select is(pg_temp.after($$select test.recalculate('{13h,19h}'), tgu.request_rebuild('1'), test.fail('REBUILD')$$),
  '07 13 rebuild fails');
select is(pg_temp.after($$select test.recalculate('{13h,19h}'), test.sync(1, 2), tgu.set_station('A', 1),
  test.refresh('1h', '7h', '13h', '19h'), test.store_chain('2', test.links('{7h,13h}'))$$), '07 13 no antenna A');

select * from finish();
rollback;
