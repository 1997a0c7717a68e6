begin;
select plan(6);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue('NOT_FOUND') as attempt \gset

select tgu.report_starts(jsonb_build_array((:'attempt', 'OK', 7, null)::tgu.start_report));
select is(test.kinds(), '{CONTRADICTING_REPORT}', 'a start reported for a FAILED attempt shows');
select test.paste('CONTRADICTING_REPORT');
select is(test.kinds(), '{}', 'the remedy clears it');

select test.decide(:'attempt', 'REJECTED');
select is(test.kinds(), '{CONTRADICTING_DECISION}', 'so does a decision for it');
select test.paste('CONTRADICTING_DECISION');
select is(test.kinds(), '{}', 'the remedy clears it');
select results_eq($$select verb, note from core.operator_action order by action_id desc limit 1$$,
  $$values ('dismiss_flag CONTRADICTING_DECISION', 'checked by phone')$$, 'and is recorded');
select throws_ok($$select ops.dismiss_flag((select max(flag_id) from core.flag), 'again')$$, 'TG409', null, 'once');

select * from finish();
rollback;
