begin;
select plan(16);

select test.planned_fleet();

select is(
  test.what_if(format('select test.issue(%L)', code),
    $$select concat_ws(' ', a.status, (test.plan_at('1h')).status, a.process_instance_key)
      from tgu.plan_issue_attempt a$$),
  outcome, code)
from (values
  ('STARTED WAITING_DECISION 9007199254741017', '{OK}'::text[]),
  ('FAILED PLANNED', '{NOT_FOUND, FAILED_PRECONDITION, INVALID_ARGUMENT, RESOURCE_EXHAUSTED, UNAUTHENTICATED,
                       PERMISSION_DENIED, NOT_SENT}'),
  ('AMBIGUOUS START_AMBIGUOUS', '{UNAVAILABLE, DEADLINE_EXCEEDED, INTERNAL, CANCELLED, ABORTED, ALREADY_EXISTS, UNKNOWN,
                                  A_STATUS_YET_TO_COME}')) rule (outcome, codes), unnest(codes) code;

select * from finish();
rollback;
