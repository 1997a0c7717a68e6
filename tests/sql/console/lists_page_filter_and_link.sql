begin;
select plan(9);
select test.console_scene();

select is(ops.console_fleet('', '', null, 24, false, 10, 999) ->> 'offset', '20',
  'a page past the end is the last page');
select is(ops.console_fleet('2', '', null, 24, false, 1, 0) #>> '{items,0,spacecraftId}', '2',
  'an exact id comes first');
select is(ops.console_fleet('SAT_0', '', null, 24, false, 10, 0) ->> 'total', '0', 'a search has no wildcards');
select is(json_array_length(ops.console_fleet('SAT-03', '', null, 24, true, 1, 0) #> '{items,0,plans}'), 3,
  'superseded plans come when asked for');

select is(ops.console_attention('AMBIGUOUS_START', 5, 0) #>> '{items,0,planId}', (test.plan_at('1h')).plan_id::text,
  'an attempt leads to its plan');
select is(ops.console_attention('HELD', 5, 0) #>> '{items,0,spacecraftId}', '2', 'a spacecraft leads to its row');
select is(ops.console_attention('DEAD_LETTER', 5, 0) ->> 'total', (select count(*)::text from ops.attention),
  'a kind with no rows does not hide the others');

select is(
  array(select concat_ws(' ', a ->> 'attemptNo', a ->> 'status', a ->> 'processInstanceKey')
        from json_array_elements(ops.console_plan((test.plan_at('1h')).plan_id) -> 'attempts') a),
  array['1 REJECTED 9007199254741017', '2 AMBIGUOUS'], 'a plan has its attempts, with 64-bit keys whole');

update tgu.spacecraft_snapshot set name = 'SAT-' || norad_id;
select is(ops.console_fleet('', '', null, 24, false, 1, 1) #>> '{items,0,name}', 'SAT-2',
  'SAT-2 comes before SAT-10');

select * from finish();
rollback;
