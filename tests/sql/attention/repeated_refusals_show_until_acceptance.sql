begin;
select plan(5);

select test.planned_fleet(), test.issue('NOT_FOUND'), test.rebuild('1h', '7h', '13h', '19h');
select test.calmly_at('1 min'), test.issue('NOT_FOUND'), test.rebuild('1h', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'two refusals are not worth a person');

select test.calmly_at('3 min'), test.decide(test.issue(), 'REJECTED'), test.rebuild('1h', '7h', '13h', '19h');
select is(test.kinds(), '{REPEATED_REFUSALS}', 'three are');
select matches((select detail from ops.attention), '3 times, last as REJECTED: because', 'with the last reason');

select test.calmly_at('6 min');
select test.issue() as attempt \gset
select is(test.kinds(), '{REPEATED_REFUSALS}', 'the row stays during the next attempt');
select test.decide(:'attempt', 'ACCEPTED');
select is(test.kinds(), '{}', 'and goes when that is accepted');

select * from finish();
rollback;
