begin;
select plan(1);

select sandbox.set_clock(test.at('0h')), test.sync(1);
select tgu.store_passes(array[
  ('1', test.lease('REFRESH'), 1, 'geo', '{A}', array[test.at('0h')], array[test.at('72h')])::tgu.fetched_passes]);
select tgu.declare_outage('A', test.at('10h'), test.at('20h'), 'repairs');

select results_eq($$select unnest(pass_starts), unnest(pass_ends) from tgu.chain_inputs('1')$$,
  $$values (test.at('0h'), test.at('10h')), (test.at('20h'), test.at('72h'))$$, 'the time around it stays usable');

select * from finish();
rollback;
