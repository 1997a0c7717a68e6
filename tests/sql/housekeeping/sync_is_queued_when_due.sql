begin;
select plan(4);

select test.act_at_once(), sandbox.set_clock(test.at('0h')), test.tick();
select is((test.job('SYNC', 'fleet')).status, 'PENDING', 'the first tick queues it');

select test.lease('SYNC') as lease, test.tick() \gset
select tgu.apply_fleet(:'lease', '[{"norad_id": 1}]');
select sandbox.set_clock(test.at('14 min 59 s')), test.tick();
select is((test.job('SYNC', 'fleet')).status, 'DONE', 'ticks during the run and the delay do not');

select sandbox.set_clock(test.at('15 min'));
select is(test.what_if('select test.tick()', $$select (test.job('SYNC', 'fleet')).status$$), 'PENDING',
  'one after external_update_delay does');

update tgu.settings set external_update_enabled = false;
select test.tick();
select is((test.job('SYNC', 'fleet')).status, 'DONE', 'unless external_update_enabled is off');

select * from finish();
rollback;
