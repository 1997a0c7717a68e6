begin;
select plan(6);

select test.planned_fleet();
select test.issue() as attempt \gset
\set adopt 'select tgu.adopt_plan(%L, ''1'', test.at(%L), test.at(%L), ''A'', ''why'')'

select throws_like(format(:'adopt', gen_random_uuid(), '6h', '12h'), '%which is WAITING_DECISION%',
  'not over an open attempt');

select test.decide(:'attempt', 'ACCEPTED');
select throws_like(format(:'adopt', gen_random_uuid(), '1h', '7h'), '%overlaps%', 'not in place of an accepted twin');
select throws_like(format(:'adopt', gen_random_uuid(), '6h', '12h'), '%overlaps%', 'not over an accepted plan');
select throws_like(format(:'adopt', (test.plan_at('1h')).plan_id, '7h', '12h'), '%another plan%',
  'not under a used id');
select throws_ok(format(:'adopt', gen_random_uuid(), '12h', '8h'), 'TG422', null, 'not backwards');
select throws_ok(format(:'adopt', null, '7h', '12h'), 'TG422', null, 'not without an id');

select * from finish();
rollback;
