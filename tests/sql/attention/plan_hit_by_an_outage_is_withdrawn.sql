begin;
select plan(3);

select test.planned_fleet(1, 2), test.calmly_at('0h'), test.issue();
select test.decide(attempt_id, 'ACCEPTED') from tgu.plan_issue_attempt;
select tgu.declare_outage('A', null, test.at('2h'), 'storm');
select is(test.kinds(), '{OUTAGE_HITS_PLAN,OUTAGE_HITS_PLAN}', 'each plan that an outage hits shows');

select tgu.withdraw_plan((test.plan_at('1h', '2')).plan_id, 'storm');
select test.paste('OUTAGE_HITS_PLAN');
select is(test.kinds(), '{GAP}', 'the remedy clears it, and the time that it frees shows');
select is((test.plan_at('1h')).cause, 'WITHDRAWN', 'by withdrawing it');

select * from finish();
rollback;
