begin;
select plan(13);

select test.planned_fleet(1, 2);

select tgu.set_spacecraft_rules('1', target_plan_duration => '3h'), tgu.set_spacecraft_rules('1', priority => 4);
select results_eq($$select key, target, delta, priority from tgu.claim_rebuilds('pod', 9)$$,
  $$values ('1', interval '3h', interval '1h', 4::float8)$$, 'that spacecraft alone is rebuilt, by all its rules');
update tgu.settings set target_plan_duration = '8h', target_plan_duration_delta = '2h';
select results_eq('select target_plan_duration, target_plan_duration_delta from tgu.rules_in_force order by spacecraft_id',
  $$values (interval '3h', interval '2h'), ('8h', '2h')$$, 'what is not set follows the settings');

select throws_ok($$update tgu.settings set target_plan_duration_delta = '3h'$$, 'TG422',
  'the delta of 1 would be 03:00:00, which is not less than its target of 03:00:00');
select throws_ok($$select tgu.set_spacecraft_rules('2', target_plan_duration => '1h')$$, 'TG422', null, 'from either side');
select throws_ok($$select tgu.set_spacecraft_rules('2', target_plan_duration => '3 days')$$, 'TG422', null,
  'a plan longer than the lookahead');
select throws_ok($$select tgu.set_spacecraft_rules('2', priority => 0)$$, '23514', null, 'no priority');
select throws_ok($$select tgu.set_spacecraft_rules('2', stations => '{}')$$, '23514', null, 'no station');
select throws_ok($$select tgu.set_spacecraft_rules('2', stations => '{A,a}')$$, 'TG404',
  'no station ''a'' is described or has a pass');
select throws_ok($$select tgu.set_spacecraft_rules('2')$$, 'TG422', 'no rule of 2 was given');
select throws_ok($$select tgu.set_spacecraft_rules('9', priority => 2)$$, 'TG404', null, 'no such spacecraft');

select throws_ok($$select tgu.reset_spacecraft_rules('1', '{target}')$$, 'TG422', null, 'no such rule');
select tgu.reset_spacecraft_rules('1', '{target_plan_duration}');
select results_eq('select target_plan_duration, priority from tgu.spacecraft_rules',
  $$values (null::interval, 4::float8)$$, 'one rule can be reset');
select tgu.reset_spacecraft_rules('1');
select is_empty('table tgu.spacecraft_rules', 'or all');

select * from finish();
rollback;
