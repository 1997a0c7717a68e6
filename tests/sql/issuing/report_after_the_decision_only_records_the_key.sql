begin;
select plan(3);

select test.planned_fleet();
select test.issue(null) as attempt \gset
select test.decide(:'attempt', 'ACCEPTED');
select test.report(:'attempt', 'OK', 7) from generate_series(1, 2);

select results_eq('select status::text, process_instance_key from tgu.plan_issue_attempt',
  $$values ('ACCEPTED', 7::bigint)$$, 'the attempt stays accepted');
select is(test.open_flags(), '{}', 'and a report that comes twice alarms nobody');
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select * from finish();
rollback;
