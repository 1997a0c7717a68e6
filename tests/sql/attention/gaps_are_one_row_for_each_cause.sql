begin;
select plan(8);

select test.planned_fleet(1, 2, 3), test.calmly_at('0h');
select is(test.kinds(), '{}', 'the wait for a first pass is no gap');
select test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt;
select test.calmly_at('2h');
select tgu.declare_outage('A', test.at('6h'), test.at('10h'), 'ice') as outage \gset
select test.rebuild('13h', '19h');

select results_eq('select kind, subject, act_by, detail from ops.attention', $$values ('GAP', '1 and 2 more',
  test.at('6h 55 min'), '1 has no plan from 2026-03-01T07:00:00Z to 2026-03-01T13:00:00Z: A is out. '
    'With that cause there are 3 gaps, of 18.0 hours in the next 24.')$$, 'the gaps of one outage are one row');
select results_eq($$select name, value from ops.metrics() where name = 'tgu_gap_seconds' or label_values = '{GAP}'$$,
  $$values ('tgu_attention', 3::float8), ('tgu_gap_seconds', 18 * 3600)$$, 'the gauges count them all');
select lives_ok($$select test.paste('GAP')$$, 'its advice is harmless to paste');

select tgu.hold_spacecraft('3', 'safe mode');
select bag_eq($$select subject from ops.attention where kind = 'GAP'$$, '{1 and 1 more,3}'::text[],
  'another cause is another row');
select is((select value from ops.metrics() where name = 'tgu_gap_seconds'), 31::float8 * 3600,
  'a gap with no end counts up to 24 hours from now');
select is(test.what_if('update tgu.settings set issuing_enabled = false',
  $$select count(*) from ops.attention where kind = 'GAP'$$), '0', 'a shadow run flies nothing, and shows none');

select tgu.resume_spacecraft('3'), tgu.lift_outage(:outage), test.rebuild('7h', '13h', '19h');
select is(test.kinds(), '{}', 'they go with their causes');

select * from finish();
rollback;
