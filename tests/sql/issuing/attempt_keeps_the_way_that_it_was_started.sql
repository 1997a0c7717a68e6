begin;
select plan(3);

select test.planned_fleet(1, 2);
select attempt_id as plain, message_ttl_seconds is null as no_message from tgu.claim_due_plans('pod', 1) \gset
select ok(:'no_message', 'starts are plain by default');

update tgu.settings set start_by_message = true;
select is(test.report(:'plain', 'ALREADY_EXISTS'), 'AMBIGUOUS', 'a plain start stays plain');

select test.issue('UNAVAILABLE') as by_message \gset
update tgu.settings set start_by_message = false;
select results_eq($$select attempt_id from tgu.claim_due_plans('pod', 9) where message_ttl_seconds > 0$$,
  array[:'by_message'::uuid], 'and a message stays a message');

select * from finish();
rollback;
