begin;
select plan(3);

select test.planned_fleet(), test.decide(test.issue(), 'ACCEPTED'), test.calmly_at('46 min');
update tgu.spacecraft_visibility_snapshot set fetched_at = test.at('0h');

select is(test.kinds(), '{STALE_PASSES}', 'passes that missed two readings show');
update tgu.settings set external_update_enabled = false;
select is(test.kinds(), '{}', 'unless nothing is meant to read them');
update tgu.settings set external_update_enabled = true;

select test.paste('STALE_PASSES'), test.refresh('1h', '7h', '13h', '19h');
select is(test.kinds(), '{}', 'the refresh that the remedy asks for clears it');

select * from finish();
rollback;
