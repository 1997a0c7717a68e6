begin;
select plan(3);

select test.planned_fleet();
select test.issue(null) as attempt \gset
\set outcome 'select concat(test.open_flags(), status) from tgu.plan_issue_attempt'

select is(test.what_if(format($$select test.report(%1$L, 'NOT_FOUND'), test.report(%1$L, 'OK', 7)$$, :'attempt'),
  :'outcome'),
  '{CONTRADICTING_REPORT}FAILED', 'a success for a FAILED attempt');
select is(test.what_if(format($$select test.decide(%1$L, 'ACCEPTED'), test.report(%1$L, 'NOT_FOUND')$$, :'attempt'),
  :'outcome'),
  '{CONTRADICTING_REPORT}ACCEPTED', 'a refusal for one that was decided');
select is(test.what_if(format($$select test.report(%1$L, 'OK', 7), test.report(%1$L, 'OK', 8)$$, :'attempt'),
  :'outcome'),
  '{CONTRADICTING_REPORT}STARTED', 'a second process instance');

select * from finish();
rollback;
