begin;
select plan(2);

select test.planned_fleet();
select test.issue() as attempt \gset
select test.refetch('{2h,7h}');
select is(test.open_flags(), '{PASS_GONE}', 'a waiting plan without its pass is flagged');

select test.decide(:'attempt', 'REJECTED');
select is(test.open_flags(), '{}', 'rejected, it is the next rebuild''s business');

select * from finish();
rollback;
