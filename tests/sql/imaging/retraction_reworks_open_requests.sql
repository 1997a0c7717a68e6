begin;
select plan(11);
select test.start_imaging();

select test.request('open'), test.request('done', required => 50), test.request('spared', test.box(0.5, 0, 1.5, 2));
select test.route('good', test.strip(0.5, 1.25)), test.route('bad', test.strip(0, 1));
select test.route('after', test.strip(0.25, 1.5));

select throws_ok($$select imaging.retract_route('bad', ' ')$$, 'TG422', null, 'a retraction needs a note');
select throws_ok($$select imaging.retract_route('nope', 'blurred')$$, 'TG404', null, 'and a known route');
select is(imaging.retract_route('bad', 'blurred'), 2, 'two requests had used the route');
select is(test.matches('open'), '{good CREDITED 37.5,bad RETRACTED 0,after CREDITED 25}',
  'a later route earns what the retracted one had taken');
select is(test.progress('open'), 'ACTIVE 62.5', 'and the rest is to be imaged again');

select is(test.matches('done'), '{good CREDITED 37.5,bad RETRACTED 0,after CREDITED 25}',
  'a completed request takes the route that came meanwhile');
select is(test.status_events('done') || array(select kind from core.flag), '{COMPLETED}',
  'and as it still has its percent, nobody is told');

select is(test.route('bad', test.strip(0, 1)), 'DUPLICATE', 'a redelivery changes nothing');
select is(imaging.retract_route('bad', 'again'), 0, 'nor does a second retraction');
select test.route('east', test.strip(1.5, 2)), test.route('retake', test.strip(0, 0.25));
select is(test.progress('open'), 'COMPLETED 100', 'a retake completes the request');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
