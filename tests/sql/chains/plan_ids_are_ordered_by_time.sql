begin;
select plan(2);

select test.planned_fleet();

select is(substr(plan_id::text, 15, 1), '7', 'a plan''s id is a UUID of version 7') from test.plan_at('1h');
select ok(to_timestamp(('x' || left(replace(plan_id::text, '-', ''), 12))::bit(48)::bigint / 1000.0)
  between now() - interval '1 second' and clock_timestamp() + interval '1 second', 'which begins with the real time')
from test.plan_at('1h');

select * from finish();
rollback;
