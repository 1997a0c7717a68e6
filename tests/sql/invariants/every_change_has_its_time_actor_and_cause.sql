begin;
select plan(3);

set local application_name = 'pod-1';
select test.planned_fleet();
select test.issue() as attempt, sandbox.set_clock(test.at('1 min')) \gset
select test.decide(:'attempt', 'ACCEPTED');

select results_eq($$select to_status, cause, changed_at from tgu.status_change
    where plan_id = (test.plan_at('1h')).plan_id and attempt_no is null order by change_id$$,
  $$values ('PLANNED', 'CALCULATED', test.at('0h')), ('ISSUING', 'DUE', test.at('0h')),
    ('WAITING_DECISION', 'PROCESS_STARTED', test.at('0h')), ('ACCEPTED', 'DECISION', test.at('1 min'))$$,
  'a plan''s life');
select is(array(select to_status from tgu.status_change where attempt_no = 1 order by change_id),
  '{STARTING,STARTED,ACCEPTED}', 'its attempt''s');
select is(array(select distinct actor from tgu.status_change), array[session_user || ' via pod-1'], 'and who did it');

select * from finish();
rollback;
