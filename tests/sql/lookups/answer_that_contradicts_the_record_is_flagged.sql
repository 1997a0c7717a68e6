begin;
select plan(4);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as attempt \gset
select is(test.what_if($$select test.look_up('{7, 8}')$$, 'select detail from core.flag'),
  'Camunda has the process instances 7 and 8 for one attempt of 1');

select jsonb_agg(to_jsonb(c) || '{"instance_keys": [7], "instance_state": "ACTIVE"}') as hit
from tgu.claim_lookups('pod', 1) c \gset
select is(
  test.what_if(format('select tgu.store_lookups(%L)', jsonb_set(:'hit', '{0,lease}', to_jsonb(gen_random_uuid()))),
    'select status from tgu.plan_issue_attempt'),
  'AMBIGUOUS', 'a result without the lease is ignored');

select tgu.resolve_attempt(:'attempt', 'NOT_STARTED', 'I saw none'), tgu.store_lookups(:'hit');
select is(test.open_flags(), '{CONTRADICTING_REPORT}', 'a hit after the operator gave it up');
select is((test.job('LOOKUP')).status, 'DONE');

select * from finish();
rollback;
