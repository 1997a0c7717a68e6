begin;
select plan(5);

select test.planned_fleet(), test.calmly_at('0h');
select test.issue() as attempt \gset
select tgu.request_refresh('1'), test.refresh('2h', '7h', '13h', '19h');
select is(test.kinds(), '{PASS_GONE}', 'a committed plan without a pass shows');
select matches((select remedy from ops.attention), '^--', 'with nothing to paste while its process is at work');

savepoint undecided;
select test.decide(:'attempt', 'REJECTED');
select test.kinds() as after_rejection \gset
rollback to undecided;
select is(:'after_rejection'::text[], '{}', 'it goes by itself if the plan is rejected');

select test.decide(:'attempt', 'ACCEPTED'), test.paste('PASS_GONE');
select is(test.kinds(), '{GAP}', 'once it is accepted, the remedy clears it, and the time that it frees shows');
select is((test.plan_at('1h')).cause, 'WITHDRAWN', 'by withdrawing it');

select * from finish();
rollback;
