begin;
select plan(5);

select test.two_on_one_antenna();
select test.decide(test.issue(), 'ACCEPTED'), tgu.set_spacecraft_rules('2', target_plan_duration => '8h');
select test.planning_digest() as before, jsonb_build_object(
  'settings', jsonb_build_object('target_plan_duration', 'PT4H', 'max_contact', null),
  'outages', jsonb_build_array(jsonb_build_object('kpp_id', 'A', 'ends_at', test.at('3h')))) as trial \gset

select results_eq(format('select key, target, max_contact, pass_starts[1] from tgu.fleet_inputs(trial => %L)', :'trial'),
  $$values ('1', interval '4h', interval '15 min', test.at('7h')), ('2', '8h', '15 min', test.at('7h'))$$,
  'the settings and the outage apply, and own rules still win');
select is(trouble, 'the station is out', 'a committed plan that it would hit says so') from tgu.committed_plans(:'trial');
select is(test.planning_digest(), :'before', 'nothing is stored');

select is((select max(json_array_length(network -> 'contacts')) from tgu.fleet_inputs()), 1,
  'the fleet cannot move a committed contact');
select is(json_array_length(network -> 'contacts'), 3, 'nor those of a spacecraft that is left out')
from tgu.fleet_inputs('{1}');

select * from finish();
rollback;
