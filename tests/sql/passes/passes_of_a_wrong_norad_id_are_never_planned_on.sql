begin;
select plan(2);

select sandbox.set_clock(test.at('0h'));
select from tgu.apply_signals('[{"spacecraft_id": "5", "norad_id": 7}]');
select test.refresh('1h', '7h');

select test.sync(5);
select is(pass_starts, '{}', 'when NSI lists it, the passes of number 7 do not count') from tgu.chain_inputs('5');

select test.refresh('1h', '7h');
select is(cardinality(pass_starts), 2, 'its own do, even with the same body') from tgu.chain_inputs('5');

select * from finish();
rollback;
