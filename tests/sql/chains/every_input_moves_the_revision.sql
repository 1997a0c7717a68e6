begin;
select plan(9);

select test.planned_fleet(1, 2);
select test.issue() as attempt \gset
select test.decide((test.state('2')).active_attempt_id, 'ACCEPTED');
select test.rebuild('7h', '13h');

select is(test.what_if(change, format('select (test.state(%L)).revision > %s', id, (test.state(id)).revision)), 'true',
  what)
from (values
  ('a snapshot', '1', $$select test.refetch('{2h,8h}')$$),
  ('a claim', '2', $$select sandbox.set_clock(test.at('6h')); select test.issue()$$),
  ('an acceptance', '1', format($$select test.decide(%L, 'ACCEPTED')$$, :'attempt')),
  ('a return', '1', format($$select test.decide(%L, 'REJECTED')$$, :'attempt')),
  ('an expiry', '2', $$select sandbox.set_clock(test.at('7h')); select test.tick()$$),
  ('a withdrawal', '2', $$select tgu.withdraw_plan((test.plan_at('1h', '2')).plan_id, 'safe mode')$$),
  ('an outage', '1', $$select tgu.declare_outage('A', null, null, 'storm')$$),
  ('deactivation', '1', 'select test.sync(2)'),
  ('a setting', '1', $$update tgu.settings set target_plan_duration = '5h'$$)) input (what, id, change);

select * from finish();
rollback;
