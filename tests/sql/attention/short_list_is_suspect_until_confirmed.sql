begin;
select plan(16);

create function pg_temp.active() returns bigint[] language sql
return array(select norad_id from tgu.spacecraft_snapshot where active order by 1);
create function pg_temp.up_to(n integer) returns bigint[] language sql return array(select generate_series(1, n));

select test.planned_fleet(variadic pg_temp.up_to(20)), test.calmly_at('0h');

select is(test.what_if('select test.sync(variadic pg_temp.up_to(16))', 'select cardinality(pg_temp.active())'), '16',
  'a fifth of the fleet may be absent');
select test.sync(variadic pg_temp.up_to(15));
select is(pg_temp.active(), pg_temp.up_to(20), 'more than a fifth stays active');
select is(test.plans('20'), '{1-7 PLANNED,7-13 PLANNED,13-19 PLANNED}', 'with its plans');
select results_eq('select kind, subject, detail from ops.attention',
  $$values ('SUSPECT_REPLY', 'fleet',
    'NSI''s list lacks 5 of the 20 active spacecraft: 16, 17, 18, 19, 20. They stay active.')$$,
  'and one row says so at once');
select is((test.job('REFRESH', '20')).status, 'DONE', 'the retries do not read fresh passes again');

select test.issue(), test.calmly_at('20 min');
update tgu.spacecraft_visibility_snapshot set fetched_at = test.at('0h');
select test.sync(1);
select is((test.job('REFRESH', '20')).status, 'PENDING', 'but passes that are due are read, those of the absent too');

select test.sync(variadic pg_temp.up_to(20));
select is(test.kinds(), '{}', 'a whole list clears the row');

select test.sync_list('[{"norad_id": 1}, {"norad_id": 2, "valid_to": "2026-01-01Z"}, {"norad_id": 21}]');
select is(pg_temp.active(), array_remove(pg_temp.up_to(21), 2), 'what a suspect list states is applied');

select test.sync(variadic pg_temp.up_to(21)), test.rebuild('7h', '13h', '19h'), test.sync(variadic pg_temp.up_to(10));
select reply_id from tgu.suspect_reply \gset
select throws_ok(format('select tgu.confirm_reply(%s, ''<why>'')', :reply_id), 'TG422', null, 'to confirm needs a note');
select test.sync(variadic pg_temp.up_to(9));
select throws_ok(format('select tgu.confirm_reply(%s, ''x'')', :reply_id), 'TG404', null,
  'and is refused if a shorter list has come meanwhile');

select test.paste('SUSPECT_REPLY');
select is(test.kinds(), '{}', 'the remedy clears the row');
select tgu.apply_fleet(test.lease('SYNC'), '[{"norad_id": 1}]');
select is(test.kinds(), '{SUSPECT_REPLY}', 'it reads NSI again, and does not cover a list that is shorter still');
select test.paste('SUSPECT_REPLY'), test.sync(1, 2, 3);
select is(pg_temp.active(), '{1,2,3}', 'a list that lacks no more than the confirmed one is believed');
select is_empty('table tgu.suspect_reply', 'and uses up the confirmation');

select test.sync(1);
select is(pg_temp.active(), '{1}', 'two spacecraft may be absent from any fleet');
select test.sync_list('[]');
select test.paste('SUSPECT_REPLY'), test.sync_list('[]');
select is(pg_temp.active(), '{}', 'an empty list can be confirmed too');

select * from finish();
rollback;
