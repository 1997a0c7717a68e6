begin;
select plan(2);

select test.calmly_at('1461 days 12:00'), test.request('done'), test.route('bad', test.strip(0, 2));
select imaging.retract_route('bad', 'blurred');
select is(test.kinds(), '{RETRACTED_ROUTE}', 'a completed request that relied on a retracted route shows');
select test.paste('RETRACTED_ROUTE');
select is(test.kinds(), '{}', 'the remedy clears it');

select * from finish();
rollback;
