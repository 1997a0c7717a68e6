begin;
select plan(3);

select test.planned_fleet(1, 2, 3), test.calmly_at('3 min');
select results_eq('select kind, subject from ops.attention', $$values ('OVERDUE_PLAN', '1 and 2 more')$$,
  'the overdue plans of a small fleet are one row');
select matches((select remedy from ops.attention), 'tgu doctor', 'which keeps its advice');
select test.issue();
select is(test.kinds(), '{}', 'and goes when they are issued');

select * from finish();
rollback;
