begin;
select plan(7);

create function test.offered() returns text
language sql
return (
  select string_agg(f #>> '{properties,platform}', ' ')
  from json_array_elements(ops.stapi_answer('optics', '{"limit": 10}', test.box(0, 0, 2, 2), jsonb_build_array(
    test.opportunity('9h'), test.opportunity('47h'), test.opportunity('10h', 100, '2'),
    test.opportunity('11h', 100, '99')), '') -> 'features') f);

select test.calmly_at('0h');
select is(test.offered(), '1 2 99 1', 'where nothing is planned here, all is offered');

select test.planned_fleet(1, 2), test.calmly_at('0h'), test.order('a');
select is(test.offered(), '1 2 1', 'a spacecraft outside the fleet is not');
select test.forecast(test.opportunity('11h', 100, '99'));
select ok(not test.is_unmeetable('a'), 'though its passports would count');

update tgu.spacecraft_snapshot set active = false where spacecraft_id = '2';
select is(test.offered(), '1 1', 'nor is one that has left it');

update tgu.settings set issuing_enabled = false;
select is(test.offered(), null, 'nothing is offered while issuing is off');
select test.calmly_at('15 min'), test.forecast(test.opportunity('9h'));
select results_eq('select tasking, order_by from ops.opportunities', $$values ('HELD', null::timestamptz)$$,
  'and no deadline is given');
select ok(not test.is_unmeetable('a'), 'but the request may yet be met');

select * from finish();
rollback;
