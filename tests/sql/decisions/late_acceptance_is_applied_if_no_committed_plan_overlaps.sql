begin;
select plan(9);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as attempt \gset
select sandbox.set_clock(test.at('56 min')), tgu.resolve_attempt(:'attempt', 'NOT_STARTED', 'I saw none');
select test.refetch('{2h, 8h}'), test.rebuild('2h', '8h');
select is((test.plan_at('1h')).status, 'EXPIRED');

select gen_random_uuid() as event \gset
select is(test.decide(:'attempt', 'ACCEPTED', :'event'), 'APPLIED');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'the spacecraft has that plan');
select is((test.state()).current_base_plan_id, (test.plan_at('1h')).plan_id, 'it is the base');
select is((test.plan_at('2h')).status, 'SUPERSEDED', 'and what was planned over it is not issued');
select is((test.job('REBUILD')).status, 'PENDING');
select is((test.attempt(:'attempt')).decision_event_id, :'event');
select is(test.decide(:'attempt', 'ACCEPTED'), 'STALE', 'a second one changes nothing');
select is_empty('select * from ops.check_invariants()');

select * from finish();
rollback;
