begin;
select plan(4);

select sandbox.set_clock(test.at('90 s'));
select test.sync(1);
select E'[ {"stationId":1, "unknown":"Шпицберген\\u0000", "b":1.50, "b":2}\r\n]' as body \gset
select * from tgu.claim_refreshes('pod', 1) \gset

select is(tstzrange(:'time_start', :'time_stop'), tstzrange(test.at('1 min'), test.at('3 days 1 min')),
  'ballistics is asked from this minute on, for external_points_lookahead');

select tgu.store_passes(array[('1', :'lease', 1, :'body', '{A,B}',
  array[test.at('1h'), test.at('2h')], array[test.at('4h'), test.at('3h')])::tgu.fetched_passes]);
select is(payload_json, :'body', 'the body keeps every byte') from tgu.spacecraft_visibility_snapshot;
select is(payload_hash, encode(sha256(convert_to(:'body', 'UTF8')), 'hex'), 'beside its SHA-256')
from tgu.spacecraft_visibility_snapshot;
select results_eq('select windows_count, visibility_from, visibility_to from tgu.spacecraft_visibility_snapshot',
  $$values (2, test.at('1h'), test.at('4h'))$$, 'and the span of its passes');

select * from finish();
rollback;
