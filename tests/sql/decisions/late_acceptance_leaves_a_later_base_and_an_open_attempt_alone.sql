begin;
select plan(4);

select test.planned_fleet();
select test.issue() as attempt \gset
select sandbox.set_clock(test.at('6h')), tgu.resolve_attempt(:'attempt', 'REJECTED', 'I was told so');
select test.rebuild('7h', '13h', '19h');
select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h'), sandbox.set_clock(test.at('12h'));
select test.issue();

select is(test.decide(:'attempt', 'ACCEPTED'), 'APPLIED', 'an operator''s rejection is overruled too');
select is(test.plans(), '{1-7 ACCEPTED, 7-13 ACCEPTED, 13-19 WAITING_DECISION}');
select is((test.state()).current_base_plan_id, (test.plan_at('7h')).plan_id);
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
