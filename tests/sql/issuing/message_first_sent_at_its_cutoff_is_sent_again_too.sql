begin;
select plan(3);

select test.fleet_by_message(), sandbox.set_clock(test.at('56 min'));
select test.issue('UNAVAILABLE') as attempt \gset
select is((select last_chance from tgu.next_resend), test.at('1h'), 'until its contact');
select is(test.what_if($$select sandbox.set_clock(test.at('1h')), test.tick()$$,
  'select status from tgu.plan_issue_attempt'), 'AMBIGUOUS', 'and no longer');
select is(test.issue(), :'attempt');

select * from finish();
rollback;
