begin;
select plan(4);

select test.planned_fleet();
select array(select test.planning_rows()) as before \gset

select is_empty($$select from tgu.apply_signals('[{"spacecraft_id": "1", "norad_id": 99}, {"spacecraft_id": "1"}]')$$,
  'signals for a known spacecraft are taken');
select is(array(select test.planning_rows() except select unnest(:'before'::text[])), array[test.job('REFRESH')::text],
  'one row changes: its refresh job');
select is((test.job('REFRESH')).reason, 'KAFKA_VISIBILITY_CHANGED', 'which says why');
select is(array(select norad_id from tgu.claim_refreshes('pod', 9)), '{1}', 'NSI''s number outranks the signal''s');

select * from finish();
rollback;
