begin;
select plan(2);

select test.planned_fleet(), test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h'), test.sync(1, 2);

select results_eq('select spacecraft_id, start_time, end_time from tgu.gaps',
  $$values ('1', test.at('0h'), test.at('1h')), ('2', test.at('0h'), null), ('1', test.at('7h'), test.at('13h'))$$,
  'before the first plan, between plans, and without end where there is none');
select test.sync(2);
select results_eq('select spacecraft_id from tgu.gaps', $$values ('2')$$, 'an inactive spacecraft has no gaps');

select * from finish();
rollback;
