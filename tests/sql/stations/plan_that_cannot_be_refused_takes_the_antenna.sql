begin;
select plan(4);

select test.two_on_one_antenna();

select tgu.adopt_plan(gen_random_uuid(), '1', test.at('2h'), test.at('7h'), 'A', 'cut-over');
select is((test.plan_at('2h')).contact_end, test.at('2h 10 min'), 'an adopted plan gets the contact of its pass');
select is(test.live_plans('2'), '{8-14 PLANNED}', 'and a PLANNED plan gives way to it');

select tgu.set_station('A', 2), test.store_chain('2', test.links('{2h,8h}')), sandbox.set_clock(test.at('1h'));
select test.issue() as attempt \gset
select tgu.set_station('A', 1), test.decide(:'attempt', 'REJECTED');
select is(test.plans('2'), '{2-8 SUPERSEDED,8-14 SUPERSEDED}', 'a plan that stood overbooked goes when it returns');
select is_empty('select * from ops.check_invariants()', 'and its history is in order');

select * from finish();
rollback;
