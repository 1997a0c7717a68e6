begin;
select plan(8);

create function pg_temp.gaps() returns text[]
language sql
return array(
  select format('%s: %s-%s', spacecraft_id, date_part('epoch', start_time - test.at('0h')) / 3600,
    date_part('epoch', end_time - test.at('0h')) / 3600) from tgu.gaps);

select test.planned_fleet(), test.sync(1, 2);
select is(pg_temp.gaps(), '{}', 'a new spacecraft waits for its first plan, or for its passes, with no gap');
select is(test.what_if($$select tgu.hold_spacecraft('1', 'safe mode')$$, 'select pg_temp.gaps()'), '{"1: 1-"}',
  'the plans of a held one are no cover');
select is(test.what_if($$select sandbox.set_clock(test.at('2h'))$$, 'select pg_temp.gaps()'), '{"1: 2-7"}',
  'nor is a first plan that was missed');

select test.decide(test.issue(), 'ACCEPTED'), test.rebuild('13h', '19h');
select is(pg_temp.gaps(), '{"1: 7-13"}', 'between plans, but not before the first or at the end of the known passes');
select is(array(select during from tgu.gaps_before(test.at('8h'))), array[tstzrange(test.at('7h'), test.at('13h'))],
  'a gap that begins before a limit keeps its end');
select is_empty($$select * from tgu.gaps_before(test.at('7h'))$$, 'and a later one is left out');

select sandbox.set_clock(test.at('20h'));
select is(pg_temp.gaps(), '{"1: 20-"}', 'without end where no plan is left');
select test.sync(2);
select is(pg_temp.gaps(), '{}', 'an inactive spacecraft has no gaps');

select * from finish();
rollback;
