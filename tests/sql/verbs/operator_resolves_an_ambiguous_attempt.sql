begin;
select plan(4);

select test.planned_fleet();
select test.issue('UNAVAILABLE') as attempt \gset

select is(
  test.what_if(format($$select tgu.resolve_attempt(%L, %L, 'looked in Operate')$$, :'attempt', resolution),
    $$select concat_ws(' ', status, (test.plan_at('1h')).status, cause, (select count(*) from ops.check_invariants()))
      from tgu.plan_issue_attempt$$),
  becomes || ' OPERATOR 0', resolution)
from (values
  ('STARTED', 'STARTED WAITING_DECISION'), ('NOT_STARTED', 'FAILED PLANNED'),
  ('ACCEPTED', 'ACCEPTED ACCEPTED'), ('REJECTED', 'REJECTED PLANNED')) rule (resolution, becomes);

select * from finish();
rollback;
