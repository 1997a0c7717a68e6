begin;
select plan(7);

select test.planned_fleet();
select is((test.job('FLEET', 'fleet')).status, null, 'never while no station is described');

select tgu.set_station('A', 1);
select is_empty($$select from tgu.claim_fleet('pod', 1)$$, 'it lets the rebuilds go first');
select test.rebuild('1h', '7h', '13h', '30h', '36h');
select is((select tgu.store_fleet(lease, '[]') from tgu.claim_fleet('pod', 1)), 0, 'and then runs');

select is(test.what_if($$select test.recalculate('{1h,7h,13h,30h,37h}')$$, $$select status from test.job('FLEET', 'fleet')$$),
  'DONE', 'a change that is over a day ahead can wait');
select is(test.what_if($$select test.recalculate('{1h,7h,14h}')$$, $$select reason from test.job('FLEET', 'fleet')$$),
  'CHAIN_CHANGED', 'a nearer one cannot');
select sandbox.set_clock(test.at('61 min')), test.recalculate('{7h,13h,30h,36h}');
select is((test.job('FLEET', 'fleet')).reason, 'SCHEDULED', 'after an hour any rebuild asks for it');

select tgu.request_rebuild('1'), test.fail('REBUILD');
select is(spacecraft_ids, '{}', 'a spacecraft whose rebuild fails is left as it is') from tgu.claim_fleet('pod', 1);

select * from finish();
rollback;
