begin;
select plan(5);

update core.settings set max_job_attempts = 3;
select core.enqueue('REFRESH', '{poison,sound}', 'TEST');
select test.lease('REFRESH'), sandbox.travel('301 s');
select test.lease('REFRESH'), sandbox.travel('301 s');

select results_eq($$select key, alone from core.claim_jobs('REFRESH', 'pod', 9)$$, $$values ('poison', true)$$,
  'after two crashes, suspects are handed out one at a time');
select results_eq($$select key, alone from core.claim_jobs('REFRESH', 'pod', 9)$$, $$values ('sound', true)$$,
  'and the neighbour gets a run of its own');

select core.complete_jobs('REFRESH', '{sound}'), sandbox.travel('301 s');
select is(test.lease('REFRESH'), null, 'the third crash is the last');
select results_eq($$select status::text, last_error from test.job('REFRESH', 'poison')$$,
  $$values ('FAILED', 'its pod stopped before the lease ended')$$, 'the job is FAILED, and says why');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
