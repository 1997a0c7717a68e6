begin;
select plan(7);

select sandbox.set_clock(test.at('0h')), test.sync(1);
select tgu.store_passes(array[('1', test.lease('REFRESH'), 1, 'body', '{A,B,A,C}',
  array[test.at('1h'), test.at('2h'), test.at('3h'), test.at('10h')],
  array[test.at('1h 4 min'), test.at('2h 5 min'), test.at('3h 10 min'), test.at('30h')])::tgu.fetched_passes]);

update tgu.settings set min_contact = '5 min';
select is(test.usable_hours(), '{2,3,10}', 'a pass shorter than min_contact is not used');
select tgu.set_spacecraft_rules('1', min_contact => '0', stations => '{A,C}');
select is(test.usable_hours(), '{1,3,10}', 'nor one over another station than its own');

select tgu.declare_downtime('1', test.at('3h 9 min'), test.at('12h'), 'manoeuvre') as downtime \gset
select is(test.usable_hours(), '{1,12}', 'downtime takes a pass that it touches, and its time out of a constant view');
select tgu.declare_outage('C', test.at('12h 3 min'), test.at('20h'), 'storm');
select is(test.usable_hours(), '{1,12,20}', 'together with outages');
select tgu.set_spacecraft_rules('1', min_contact => '4 min');
select is(test.usable_hours(), '{1,20}', 'what they leave must last min_contact too');
select results_eq($$select kpp_id, minutes from tgu.usable_passes where spacecraft_id = '1'$$,
  $$values ('A', 4.0), ('C', 600.0)$$, 'an operator sees the same');

select tgu.lift_downtime(:downtime);
select is(test.usable_hours(), '{1,3,10,20}', 'lifted, it gives the passes back');

select * from finish();
rollback;
