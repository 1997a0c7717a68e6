begin;
select plan(6);

select test.planned_fleet();
select test.issue() as first \gset
select test.decide(:'first', 'REJECTED');
select test.rebuild('1h', '7h'), sandbox.set_clock(test.at('1 min'));
select test.issue();
select test.planning_digest() as before \gset

select is(test.decide(:'first', 'REJECTED'), 'STALE', 'a new event for a settled attempt is stale');
select is(test.open_flags(), '{}', 'if it agrees, it is not flagged');
select is(test.decide(:'first', 'ACCEPTED'), 'STALE', 'so is one that disagrees');
select is(test.open_flags(), '{CONTRADICTING_DECISION}', 'and that is flagged');
select is(test.planning_digest(), :'before', 'neither changes anything');
select is(count(*), 3::bigint, 'both are recorded') from tgu.processed_plan_decision_event;

select * from finish();
rollback;
