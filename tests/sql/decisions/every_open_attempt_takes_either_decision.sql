begin;
select plan(18);

select test.planned_fleet(1, 2);

select is(
  test.what_if(
    format('select test.issue(%L); %s; select test.decide((test.state()).active_attempt_id, %L)',
      code, meanwhile, decision),
    $$select concat_ws(' ', (test.plan_at('1h')).status, (select count(*) from ops.check_invariants()))$$),
  becomes || ' 0', format('%s, %s %s', attempt, decision, circumstance))
from (values ('STARTING', null), ('STARTED', 'OK'), ('AMBIGUOUS', 'INTERNAL')) opened (attempt, code),
  (values
    ('in time', 'select', 'PLANNED'),
    ('after the cutoff', $$select sandbox.set_clock(test.at('2h'))$$, 'EXPIRED'),
    ('when inactive', 'select test.sync(2)', 'SUPERSEDED')) turn (circumstance, meanwhile, returns_as),
  lateral (values ('ACCEPTED', 'ACCEPTED'), ('REJECTED', returns_as)) verdict (decision, becomes);

select * from finish();
rollback;
