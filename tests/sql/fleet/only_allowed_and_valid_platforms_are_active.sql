begin;
select plan(1);

select sandbox.set_clock(test.at('0h'));
update tgu.settings set allowed_statuses = '{OPERATIONAL}';
select test.sync_list('[
  {"norad_id": 1, "status": "OPERATIONAL"},
  {"norad_id": 2, "status": "RETIRED"},
  {"norad_id": 3},
  {"norad_id": 4, "status": "OPERATIONAL", "valid_to": "2026-02-28T23:59:59Z"},
  {"norad_id": 5, "status": "OPERATIONAL", "valid_from": "2026-03-01T00:00:01Z"},
  {"norad_id": 6, "status": "RETIRED"}, {"norad_id": 6, "status": "OPERATIONAL"}]');

select set_eq('select norad_id from tgu.spacecraft_snapshot where active', '{1,6}'::bigint[],
  'status and validity both count, and one allowed record of a spacecraft is enough');

select * from finish();
rollback;
