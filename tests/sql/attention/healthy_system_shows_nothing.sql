begin;
select plan(6);

select sandbox.set_clock(test.at('0h'));
select ops.report_pod('pod', '{sync,refresh,rebuild,issue,signals,decisions,routes,outbox}');
select is(test.kinds(), '{}', 'not before the first tick');
select test.sync(1);
select is(test.kinds(), '{}', 'nor before the first passes');
select test.refresh('20 min', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'nor before the first chain');
select test.rebuild('20 min', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'nor for a plan that was due as soon as it was calculated');
select test.issue() as attempt \gset
select is(test.kinds(), '{}', 'nor while a decision is on its way');
select test.decide(:'attempt', 'ACCEPTED');
select is(test.kinds(), '{}', 'nor after it');

select * from finish();
rollback;
