begin;
select plan(3);

select test.planned_fleet();
select test.issue() as first, gen_random_uuid() as event \gset
select test.decide(:'first', 'REJECTED', :'event');
select test.rebuild('1h', '7h'), sandbox.set_clock(test.at('1 min'));
select test.issue() as second \gset
select test.planning_digest() as before \gset

select is(test.decide(:'first', 'REJECTED', :'event'), 'DUPLICATE', 'the same message again');
select is(test.decide(:'second', 'ACCEPTED', :'event'), 'DUPLICATE', 'the same event id, whatever it says');
select is(test.planning_digest(), :'before', 'neither changes anything');

select * from finish();
rollback;
