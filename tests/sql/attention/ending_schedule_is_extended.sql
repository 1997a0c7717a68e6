begin;
select plan(4);

select sandbox.set_clock(test.at('0h')), test.sync(1), test.refresh('2h', '8h'), test.rebuild('2h', '8h');
select test.calmly_at('1h'), test.decide(test.issue(), 'ACCEPTED'), test.rebuild('8h');
select is(test.kinds(), '{}', 'seven hours of plans are enough');

select test.calmly_at('61 min');
select is(test.kinds(), '{SCHEDULE_ENDING}', 'less is not');
select is((select act_by from ops.attention), test.at('7h'), 'the next plan would be due an hour before the end');
select test.paste('SCHEDULE_ENDING'), test.refresh('2h', '8h', '14h'), test.rebuild('8h', '14h');
select is(test.kinds(), '{}', 'new passes clear it');

select * from finish();
rollback;
