begin;
select plan(15);

select test.planned_fleet(1, 2);
select test.issue() as attempt \gset
select test.decide((test.state('2')).active_attempt_id, 'ACCEPTED');
select set_config('application_name', 'laptop', true);

select unnest(array[
  throws_ok(format(verb, ' '), 'TG422', null, name || ' refuses a blank note'),
  throws_ok(format(verb, '<why>'), 'TG422', null, name || ' refuses a remedy that was pasted unread'),
  is(test.what_if('set local session authorization tgu_operator;' || format(verb, 'it''s so'),
    $$select concat_ws(', ', verb, actor, note) from core.operator_action order by action_id desc$$),
    name || ', tgu_operator via laptop, it''s so', name || ' is recorded')])
from (values
  ('hold_spacecraft', $$select tgu.hold_spacecraft('1', %L)$$),
  ('withdraw_plan', format('select tgu.withdraw_plan(%L, %%L)', (test.plan_at('1h', '2')).plan_id)),
  ('adopt_plan', $$select tgu.adopt_plan(gen_random_uuid(), '2', '2026-03-01 07:00Z', '2026-03-01 12:00Z', 'A', %L)$$),
  ('declare_outage', $$select tgu.declare_outage('A', null, null, %L)$$),
  ('resolve_attempt ACCEPTED', format($$select tgu.resolve_attempt(%L, 'accepted', %%L)$$, :'attempt'))) v (name, verb);

select * from finish();
rollback;
