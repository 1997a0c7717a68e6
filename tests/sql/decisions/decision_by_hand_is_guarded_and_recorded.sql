begin;
select plan(9);

select test.planned_fleet();
select test.issue(null) as attempt \gset
select format('select tgu.apply_decisions(%L)', jsonb_build_array(test.decision(:'attempt', 'REJECTED'))) as batch,
  format($$select tgu.apply_decision(gen_random_uuid(), '1', %L, %L, 'REJECTED')$$,
    (test.plan_at('1h')).plan_id, :'attempt') as single,
  format($$select tgu.resolve_attempt(%L, 'REJECTED', 'x')$$, :'attempt') as resolve \gset
create function pg_temp.as_operator(p_statement text) returns text language sql
return 'set local role tgu_operator; ' || p_statement || '; reset role';

select throws_like(pg_temp.as_operator(call), '%may be starting attempt%', 'no path overtakes a pod''s start')
from unnest(array[:'batch', :'single', :'resolve']) call;

select test.report(:'attempt', 'OK', 7);
select core.store_waiting_messages('decisions', 't', '{0}', '{1}', '{k}', '{v}', array[:'attempt']);
select throws_like(pg_temp.as_operator(call), '%waits to be applied', 'or a decision that waits for a lock')
from unnest(array[:'batch', :'single', :'resolve']) call;

delete from core.waiting_message;
select is(
  test.what_if(pg_temp.as_operator(call),
    format('select count(*) from core.operator_action where subject = %L', :'attempt')),
  '1', 'and each is recorded')
from unnest(array[:'batch', :'single', :'resolve']) call;

select * from finish();
rollback;
