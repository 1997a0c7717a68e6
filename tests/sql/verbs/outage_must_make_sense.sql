begin;
select plan(5);

select test.planned_fleet();

select throws_ok($$select tgu.declare_outage('a', null, null, 'why')$$, 'TG404', null, 'a mistyped station');
select throws_ok($$select tgu.declare_outage('A', test.at('2h'), test.at('1h'), 'why')$$, 'TG422', null, 'backwards');
select throws_ok($$select tgu.declare_outage('A', test.at('-2h'), test.at('-1h'), 'why')$$, 'TG422', null,
  'in the past');

select tgu.declare_outage('A', test.at('2h'), test.at('3h'), 'repairs') as outage \gset
select is((test.job('REBUILD')).status, 'DONE', 'one between passes rebuilds nothing');

select sandbox.set_clock(test.at('3h'));
select throws_ok(format('select tgu.lift_outage(%s)', :outage), 'TG404', null, 'one that is over cannot be lifted');

select * from finish();
rollback;
