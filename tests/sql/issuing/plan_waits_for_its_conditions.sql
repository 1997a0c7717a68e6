begin;
select plan(7);

select test.planned_fleet();
\set issued 'select test.issue() is not null'

select is(test.what_if('update tgu.settings set issuing_enabled = false', :'issued'), 'false', 'issuing_enabled');
select is(test.what_if('update tgu.spacecraft_snapshot set active = false', :'issued'), 'false',
  'an active spacecraft');
select is(test.what_if($$update tgu.planned_plan set issue_not_before = test.at('1 s')$$, :'issued'), 'false',
  'issue_not_before');
select is(test.what_if($$select sandbox.set_clock(test.at('1h'))$$, :'issued'), 'false', 'a start in the future');
select is(test.what_if($$select tgu.request_rebuild('1')$$, :'issued'), 'false', 'a pending rebuild');
select is(test.what_if($$select tgu.request_rebuild('1'), test.lease('REBUILD')$$, :'issued'), 'false',
  'a running one');
select is(test.what_if($$select tgu.request_rebuild('1'), test.fail('REBUILD')$$, :'issued'), 'true',
  'but not one that has failed');

select * from finish();
rollback;
