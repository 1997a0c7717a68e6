begin;
select plan(7);
select test.start_imaging();

set local role tgu_operator;
select lives_ok($$select imaging.create_request('POLYGON((0 0,1 0,1 1,0 0))', 'today', 'tomorrow', 'RSA')$$,
  'an operator uses the verbs');
select throws_ok($$update imaging.request set status = 'COMPLETED'$$, '42501', null, 'but cannot write a table');

set local role tgu_reader;
select lives_ok(
  'select * from imaging.progress, imaging.priority_map, imaging.remaining_area left join imaging.matches on true',
  'a reader sees the views');
select throws_ok('select imaging.rebuild_grid()', '42501', null, 'and has no verb');

set local role tgu_bridge;
select lives_ok($$select imaging.apply_routes('[]')$$, 'the bridge hands over passports');
select throws_ok('table imaging.request', '42501', null, 'and sees no table');
reset role;

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
