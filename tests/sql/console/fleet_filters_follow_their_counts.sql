begin;
select plan(7);
select test.console_scene();
create function test.listed(p_only text, p_search text default '') returns text[]
language sql
return array(
  select i ->> 'spacecraftId'
  from json_array_elements(ops.console_fleet(p_search, p_only, null, 24, false, 100, 0) -> 'items') i);

select is(test.listed('blocked'), '{1}', 'an ambiguous start blocks its spacecraft');
select set_eq($$select unnest(test.listed('gap'))$$, 'select spacecraft_id from tgu.gaps',
  'gaps are those of tgu.gaps');
select is(test.listed('risk'), '{}', 'an outage puts no plan at risk that can still be moved');

select test.console_troubles();
select is(test.listed('risk', 'SAT-0'), '{2,3,4,6,7,8,9}', 'it does a committed plan, but not a withdrawn one');
update core.flag set dismissed_at = core.now();
select is(ops.console_plan((test.plan_at('1h', '4')).plan_id) #>> '{risk,kind}', 'OUTAGE_HITS_PLAN',
  'a dismissed flag leaves the plan marked');
select tgu.lift_outage(outage_id) from tgu.station_outage;
select is(test.listed('risk'), '{}', 'a lifted outage does not');

update tgu.spacecraft_snapshot set name = case norad_id when 9 then 'Sat' else 'A SAT' end;
select is((test.listed('', 'sat'))[1], '9', 'an exact name comes first');

select * from finish();
rollback;
