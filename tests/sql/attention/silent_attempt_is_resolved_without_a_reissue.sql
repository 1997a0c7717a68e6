begin;
select plan(6);

select test.planned_fleet(), test.issue();

select test.calmly_at('29 min');
select is(test.kinds(), '{}', 'a decision may take half of the time to the start');
select test.calmly_at('30 min');
select is(test.kinds(), '{SILENT_ATTEMPT}', 'then it shows');
select matches((select detail from ops.attention), '2026-03-01T01:00:00Z .* 9007199254741017',
  'with the plan to ask about and the instance to look up');
select throws_ok($$select test.paste('SILENT_ATTEMPT')$$, 'TG422', null, 'the remedy guesses no decision');
select replace(replace(remedy, '<ACCEPTED or REJECTED>', 'ACCEPTED'), '<why>', 'asked') from ops.attention \gexec
select is(test.kinds(), '{}', 'the remedy clears it');
select is((test.plan_at('1h')).status, 'ACCEPTED', 'and the plan is not issued again');

select * from finish();
rollback;
