begin;
select plan(2);

select test.planned_fleet(), test.issue();
alter function tgu.prune_plans rename to gone;
set local client_min_messages = error;
select test.calmly_at('1 min');
select results_eq('select kind, subject from ops.attention', $$values ('STALE_TICK', 'PRUNE')$$, 'the step shows');

alter function tgu.gone rename to prune_plans;
select test.calmly_at('2 min');
select is(test.kinds(), '{}', 'until it succeeds');

select * from finish();
rollback;
