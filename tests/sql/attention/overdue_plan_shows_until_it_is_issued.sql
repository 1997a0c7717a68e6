begin;
select plan(2);

select test.planned_fleet(), test.calmly_at('3 min');
select is(test.kinds(), '{OVERDUE_PLAN}', 'a due plan that no pod claims shows');
select test.issue();
select is(test.kinds(), '{}', 'until one does');

select * from finish();
rollback;
