begin;
select plan(5);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue('UNAVAILABLE') as attempt \gset

select is(test.kinds(), '{AMBIGUOUS_START}', 'it shows at once');
select results_eq('select subject, act_by from ops.attention', format('values (%L, test.at(''55 min''))', :'attempt'),
  'with the attempt, and the cutoff as its deadline');
select throws_ok($$select test.paste('AMBIGUOUS_START', '<why>')$$, 'TG422', null, 'the remedy is refused unread');
select test.paste('AMBIGUOUS_START');
select is(test.kinds(), '{}', 'the remedy clears it');
select is(test.issue(), null, 'and issues nothing again');

select * from finish();
rollback;
