begin;
select plan(13);
select test.start_imaging();

create function pg_temp.refusal(p_arguments text) returns text language sql
return test.imaging_refusal(format('select imaging.create_request(test.box(0, 0, 1, 1), %s)', p_arguments));

select alike(pg_temp.refusal($$null, now(), 'RSA'$$), 'begins_at: % is required');
select alike(pg_temp.refusal($$now(), now(), 'RSA'$$), 'ends_at: % must be after the window begins%');
select alike(pg_temp.refusal($$now(), 'infinity', 'RSA'$$), 'ends_at: % years 1900 to 9999%');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'lidar'$$), 'survey_type: % OPTICS or RSA, not ''lidar''');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', repeat('x', 501)$$), 'name: % the limit is 500');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', importance => 'NaN'$$), 'importance: % not NaN');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', coverage_required_percent => 0$$),
  'coverage_required_percent: %');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', max_roll_angle => 91$$),
  'max_roll_angle: % 0 to 90, not 91');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', resolution => 0$$), 'resolution: %');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'RSA', max_cloud_cover => 5$$),
  'max_cloud_cover: % an RSA request');
select alike(pg_temp.refusal($$'today', 'tomorrow', 'OPTICS', polarisation => 'VV'$$),
  'polarisation: % an OPTICS request');
select is_empty('table imaging.request', 'nothing is stored');

select is_empty('table imaging.invariant_breaches', 'no invariant is breached');
select * from finish();
rollback;
