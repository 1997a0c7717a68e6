begin;
select plan(3);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as first \gset
select sandbox.travel('1 min'), tgu.resolve_attempt(:'first', 'NOT_STARTED', 'I saw none');
update tgu.settings set start_by_message = true;
select test.rebuild('1h', '7h', '13h', '19h');
select test.issue('UNAVAILABLE') as second \gset
select results_eq('select attempt_id, waits_for from tgu.next_resend', format('values (%L::uuid, null)', :'second'),
  'the second start is about to be sent again');

select test.decide(:'first', 'ACCEPTED');

select is_empty($$select * from tgu.claim_due_plans('pod', 9)$$, 'it is not, once the first turns out to be accepted');
select ok('CONTRADICTING_DECISION' = any (test.kinds()), 'and an operator is told');

select * from finish();
rollback;
