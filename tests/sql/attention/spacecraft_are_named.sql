begin;
select plan(2);

select test.planned_fleet(1, 2, 3), test.calmly_at('0h'), tgu.hold_spacecraft('2', 'safe mode'), test.issue('UNAVAILABLE');
select tgu.request_refresh('1'), test.fail('REFRESH'), test.add_dead_letters('signals');
update tgu.spacecraft_snapshot set name = 'OPTIC-' || spacecraft_id where spacecraft_id <> '3';

set local role tgu_reader;
select bag_eq($$select kind, left(detail, 25) from ops.attention where kind <> 'GAP'$$, $$values
  ('AMBIGUOUS_START', 'OPTIC-1 (1) is blocked: i'), ('AMBIGUOUS_START', '3 is blocked: its process'),
  ('HELD', 'OPTIC-2 (2): It gets no p'), ('FAILED_JOB', 'OPTIC-1 (1): Still trying'),
  ('DEAD_LETTER', 'MALFORMED on signals: not')$$, 'each row about a spacecraft leads with its name, if it has one');
select is((select subject from ops.attention where kind = 'HELD'), '2', 'the subject stays the id that verbs take');

select * from finish();
rollback;
