begin;
select plan(5);

select test.planned_fleet(), test.issue();

select test.calmly_at('29 min');
select is(test.kinds(), '{}', 'a decision may take half of the time to the start');
select test.calmly_at('30 min');
select is(test.kinds(), '{SILENT_ATTEMPT}', 'then it shows');
select matches((select detail from ops.attention), '9007199254741017', 'with the instance to look up');
select test.paste('SILENT_ATTEMPT');
select is(test.kinds(), '{}', 'the remedy clears it');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'and the plan is not issued again');

select * from finish();
rollback;
