begin;
select plan(13);
select test.console_scene();
create function test.mapped(p_bbox text, p_search text default '', p_limit integer default 9) returns text[]
language sql
return array(
  select r ->> 'name' from json_array_elements(ops.console_map(p_bbox, p_search, null, p_limit) -> 'requests') r);

select is(test.mapped('-180,-90,180,90', p_limit => 2), '{Dateline,Pole}', 'the most important requests come first');
select is(ops.console_map('-180,-90,180,90', '', null, 1) ->> 'total', '3', 'the rest are counted');
select is(test.mapped('179,-30,-179,0'), '{Dateline}', 'a box may cross the antimeridian');
select is(ops.console_map('179,-30,-179,0', '', null, 1) #>> '{requests,0,bbox}', '[170,-20,190,-10]',
  'a request''s own box goes the short way round');
select is(ops.console_map('0,86,1,87', '', null, 1) #>> '{requests,0,bbox}', '[-180,85,180,90]',
  'a polar cap goes all round');
select set_eq(
  $$select cell::jsonb from json_array_elements(ops.console_map('179,-15,-179,-14', '', null, 1) -> 'cells') cell$$,
  array['[179, -15, 9]', '[-180, -15, 9]']::jsonb[], 'cells come from both sides of the antimeridian');
select is(ops.console_map('-180,-90,180,90', '', null, 1) ->> 'cellDegrees', '2', 'cells are merged to fit the screen');

select is(
  array(select r ->> 'name' from json_array_elements(
    ops.console_map('179,-30,-179,0', 'date', test.request_id('Pole'), 1) -> 'requests') r),
  '{Pole,Dateline}', 'the selected request is sent though out of view, unmatched and past the limit');
select is(ops.console_map('179,-30,-179,0', 'pole', null, 1) ->> 'elsewhere', '1', 'matches out of view are counted');
select is(ops.console_map('0,86,1,87', '', null, 1) #>> '{requests,0,spots,0,2}', '0',
  'a polar cap always has a marker');
select is(ops.console_map('0,86,1,87', '', null, 1) #>> '{requests,0,outline}' ~ '-90', false,
  'and its outline does not run to the pole');

select test.tick_requests('5 days');
select is(test.mapped('-180,-90,180,90'), '{}', 'requests that ended long ago are left out');
select is(test.mapped('-180,-90,180,90', 'POLE'), '{Pole}', 'but a search finds them');

select * from finish();
rollback;
