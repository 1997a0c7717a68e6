begin;
select plan(6);

select test.planned_fleet();
select test.issue(null) as attempt \gset
\set resolve 'select tgu.resolve_attempt(%L, %L, ''why'')'

select throws_ok(format(:'resolve', :'attempt', 'MAYBE'), 'TG422', null, 'an unknown resolution');
select throws_ok(format(:'resolve', gen_random_uuid(), 'STARTED'), 'TG404', null, 'an unknown attempt');
select throws_like(format(:'resolve', :'attempt', 'NOT_STARTED'), '%may be starting%', 'a start that is under way');

select test.report(:'attempt', 'OK', 7);
select throws_like(format(:'resolve', :'attempt', 'NOT_STARTED'), '%known to have started%', 'a start that succeeded');
select lives_ok(format(:'resolve', :'attempt', 'REJECTED'), 'but a silent attempt may be decided');
select throws_like(format(:'resolve', :'attempt', 'ACCEPTED'), '%already REJECTED%', 'once');

select * from finish();
rollback;
