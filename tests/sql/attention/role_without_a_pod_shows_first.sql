begin;
select plan(3);

select test.planned_fleet(), test.calmly_at('0h'), test.issue('UNAVAILABLE');
select sandbox.set_clock(test.at('2 min'));
select ops.report_pod('other', '{sync,refresh,rebuild,issue,signals,routes,outbox}');
select is(test.kinds(), '{NO_POD,AMBIGUOUS_START}',
  'a role whose pod fell silent shows, above what may follow from it');
select is((select subject from ops.attention limit 1), 'decisions', 'by name');
select ops.report_pod('new', '{decisions}');
select is(test.kinds(), '{AMBIGUOUS_START}', 'until a pod takes it');

select * from finish();
rollback;
