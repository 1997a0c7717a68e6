begin;
select plan(8);

create function pg_temp.list(variadic p_numbers bigint[]) returns void language sql
return test.sync_list((
  select jsonb_agg(jsonb_build_object('norad_id', n, 'nsi_id', 'id-' || place))
  from unnest(p_numbers) with ordinality l (n, place) where n is not null));
create function pg_temp.held() returns text[] language sql
return array(select spacecraft_id from tgu.spacecraft_planning_state where held_at is not null order by 1);

select test.planned_fleet(1, 2, 3), test.decide(test.issue(), 'ACCEPTED'), pg_temp.list(1, 2, 3);
select is(pg_temp.held(), '{}', 'ids that stay where they are hold nothing');
select is(test.what_if('select pg_temp.list(1, 3, 2)', 'select pg_temp.held()'), '{2,3}', 'two that swap are both held');
select is(test.what_if('select pg_temp.list(null, 2, 3); select pg_temp.list(11, 2, 3)', 'select pg_temp.held()'), '{11}',
  'so is an id that returns under a new number while its plan lies ahead');
select is(test.what_if('select pg_temp.list(11, 12, 13)',
    'select array_agg(norad_id order by norad_id) from tgu.spacecraft_snapshot where active'), '{11,12,13}',
  'a fleet that is renumbered whole is no suspect reply');

select pg_temp.list(11, 2, 3), test.refresh('1h', '7h', '13h', '19h'), test.rebuild('1h', '7h', '13h', '19h');
select test.issue();
select is(test.plans('11'), '{1-7 PLANNED,7-13 PLANNED,13-19 PLANNED}', 'the new number is issued no overlapping plan');
select alike(detail, '%id ''id-1'' here from spacecraft 1, whose committed plans run until 2026-03-01T07:00:00Z%',
  'and its row says why')
from ops.attention where kind = 'HELD' and subject = '11';

select test.paste('HELD'), pg_temp.list(11, 2, 3);
select is(pg_temp.held(), '{}', 'once resumed, it is not held again');

select pg_temp.list(11, 2, 3, 4), pg_temp.list(11, 2, 3), pg_temp.list(11, 2, 3, 14);
select is(pg_temp.held(), '{}', 'an id whose former spacecraft has left with no plan holds nothing');

select * from finish();
rollback;
