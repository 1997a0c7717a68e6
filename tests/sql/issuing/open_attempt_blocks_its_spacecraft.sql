begin;
select plan(3);

select test.planned_fleet();
update tgu.settings set notification_before_start = '1 day';

select is(array(select start_time from tgu.claim_due_plans('pod', 9)), array[test.at('1h')],
  'of three plans within the notice, only the earliest is claimed');
select is(test.issue(), null, 'a second claim gets nothing');
select throws_ok($$
  insert into tgu.plan_issue_attempt (plan_id, spacecraft_id, attempt_no, cause, claim, claimed_by, report_by)
  values ((test.plan_at('7h')).plan_id, '1', 1, 'TEST', gen_random_uuid(), 'pod', now())$$, '23505', null,
  'and a constraint stands behind that');

select * from finish();
rollback;
