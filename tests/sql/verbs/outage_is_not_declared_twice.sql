begin;
select plan(2);

select test.planned_fleet();
select tgu.declare_outage('A', null, test.at('9h'), 'storm') as outage \gset

select throws_ok($$select tgu.declare_outage('A', test.at('1h'), test.at('2h'), 'storm')$$, 'TG409',
  format('outage %s of A already covers that time', :outage), 'lifting one of two would leave the station out');
select lives_ok($$select tgu.declare_outage('A', null, null, 'worse')$$, 'a longer one is news');

select * from finish();
rollback;
