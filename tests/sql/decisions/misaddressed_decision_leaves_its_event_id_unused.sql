begin;
select plan(4);

select test.planned_fleet(1, 2);
select test.issue() as attempt, gen_random_uuid() as event \gset
select test.planning_digest() as before, test.decision(:'attempt', 'ACCEPTED', :'event') as sound \gset

select results_eq(
  format('select error_class, cause is not null from tgu.apply_decisions(%L) order by item', jsonb_build_array(
    :'sound'::jsonb || jsonb_build_object('attempt_id', gen_random_uuid()),
    :'sound'::jsonb || jsonb_build_object('plan_id', (test.plan_at('7h')).plan_id),
    :'sound'::jsonb || '{"spacecraft_id": "2"}',
    :'sound'::jsonb || '{"plan_id": null}',
    :'sound'::jsonb || '{"decision": "MAYBE"}',
    :'sound'::jsonb || '{"event_id": null}')),
  $$select unnest('{UNKNOWN_ATTEMPT,MISMATCH,MISMATCH,MISMATCH,INVALID,INVALID}'::text[]), true$$,
  'each is a dead letter with a cause');
select is(test.planning_digest(), :'before', 'nothing changes');
select throws_ok(
  format($$select tgu.apply_decision(%L, '1', %L, %L, 'MAYBE')$$, :'event', (test.plan_at('1h')).plan_id, :'attempt'),
  'TG422', null, 'by hand, nonsense is an error');
select is(test.decide(:'attempt', 'ACCEPTED', :'event'), 'APPLIED', 'the mended message applies under the same id');

select * from finish();
rollback;
