begin;
select plan(6);

select test.planned_fleet(1, 2, 3);
select tgu.set_spacecraft_rules('2', priority => 5), tgu.set_spacecraft_rules('3', priority => 2);
select test.rebuild('1h', '7h', '13h', '19h');
select test.decide(c.attempt_id, 'ACCEPTED') from tgu.claim_plan((test.plan_at('1h', '3')).plan_id, 'test') c;
select test.rebuild('7h', '13h', '19h');

select tgu.set_station('A', antennas => 2);
select is(test.live_plans('1'), '{}', 'the spacecraft of least priority gives way');
select is((test.plan_at('7h')).cause, 'NO_ANTENNA', 'and its plans say why');

select tgu.set_station('A', antennas => 1);
select is(test.live_plans('3'), '{1-7 ACCEPTED,7-13 PLANNED}', 'a committed plan stands, and the one that follows it');
select is(test.live_plans('2'), '{13-19 PLANNED}', 'elsewhere priority decides');
select is((select count(*) from core.job where kind in ('REBUILD', 'FLEET') and status = 'PENDING'), 4::bigint,
  'all are planned anew');
select is((select peak from tgu.station_load), 1, 'and until then nothing is overbooked');

select * from finish();
rollback;
