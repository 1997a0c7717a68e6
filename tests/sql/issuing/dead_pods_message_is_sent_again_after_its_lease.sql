begin;
select plan(5);

select test.fleet_by_message();
select test.issue(null) as attempt \gset
select (test.attempt(:'attempt')).claim as first_claim \gset

select sandbox.set_clock(test.at('299 s'));
select is(test.issue(null), null, 'not while the lease runs');

select sandbox.set_clock(test.at('300 s')), test.tick(), gen_random_uuid() as claim \gset
select results_eq(
  format('select attempt_id, late_seconds, message_ttl_seconds from tgu.claim_due_plans(''b'', 9, %L)', :'claim'),
  format('values (%L::uuid, null::float8, 25 * 3600 - 300::float8)', :'attempt'),
  'then another pod gets it, with a message that lives until a day after the contact');
select is((select attempt_id from tgu.recover_claim(:'claim')), :'attempt', 'that claim can be recovered');

select tgu.report_starts(jsonb_build_array(jsonb_build_object('attempt_id', :'attempt', 'code', 'NOT_SENT')),
  :'first_claim');
select is((test.attempt(:'attempt')).status, 'STARTING', 'the first pod''s late report fails nothing');
select is((test.attempt(:'attempt')).report_by, test.at('600 s'), 'and leaves the second its lease');

select * from finish();
rollback;
