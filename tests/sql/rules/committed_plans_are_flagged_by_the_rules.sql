begin;
select plan(9);

select test.planned_fleet(), tgu.set_station('B', 1), test.decide(test.issue(), 'ACCEPTED');

select tgu.declare_downtime('1', test.at('1h 9 min'), null, 'manoeuvre') as downtime \gset
select results_eq('select kind, detail from core.flag',
  $$values ('OUTAGE_HITS_PLAN', '1 is to get this plan from A at 2026-03-01T01:00:00Z, but the spacecraft is down then')$$,
  'by downtime');
select throws_ok($$select tgu.declare_downtime('1', test.at('2h'), test.at('3h'), 'x')$$, 'TG409', null, 'once');
select throws_ok($$select tgu.declare_downtime('1', test.at('2h'), test.at('1h'), 'x')$$, 'TG422', null, 'forwards');
select throws_ok($$select tgu.declare_downtime('1', null, test.at('1h'), '')$$, 'TG422', null, 'with a note');
select tgu.lift_downtime(:downtime);
select is(test.open_flags(), '{}', 'until it is lifted');
select throws_ok(format('select tgu.lift_downtime(%s)', :downtime), 'TG404', null, 'which happens once');

select tgu.set_spacecraft_rules('1', min_contact => '1h');
select is(test.open_flags(), '{}', 'not by a pass that has become too short');
select tgu.set_spacecraft_rules('1', stations => '{B}');
select is(test.open_flags(), '{PASS_GONE}', 'but by a station that it may no longer use');
select is(test.plans(), '{1-7 ACCEPTED,7-13 PLANNED,13-19 PLANNED}', 'the plan itself stands');

select * from finish();
rollback;
