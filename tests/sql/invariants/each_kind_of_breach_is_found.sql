begin;
select plan(13);

select test.planned_fleet(1, 2);
select test.issue();
select test.decide((test.state('2')).active_attempt_id, 'ACCEPTED');
select core.publish(array[('a', 't', 'k', 'v', null)]::core.event[]);
select is_empty('select * from ops.check_invariants()', 'no invariant is breached');

select is(test.what_if(damage, 'select string_agg(distinct invariant, '', '') from ops.check_invariants()'), found,
  what)
from (values
  ('a state that lost its attempt', 'one open attempt',
    'update tgu.spacecraft_planning_state set active_attempt_id = null, active_plan_id = null'),
  ('a state that points at another plan', 'one open attempt',
    $$update tgu.spacecraft_planning_state set active_plan_id = gen_random_uuid() where spacecraft_id = '1'$$),
  ('an overlap', 'committed plans never overlap',
    $$alter table tgu.planned_plan drop constraint committed_plans_never_overlap;
      insert into tgu.planned_plan (spacecraft_id, start_time, end_time, kpp_id, status, accepted_at, adopted)
      values ('2', test.at('0h'), test.at('2h'), 'A', 'ACCEPTED', now(), true)$$),
  ('a lost base', 'the base is the latest accepted plan',
    'update tgu.spacecraft_planning_state set current_base_plan_id = null'),
  ('a plan ahead of its attempt', 'a plan agrees with its attempts',
    $$update tgu.planned_plan set status = 'PLANNED' where status = 'WAITING_DECISION'$$),
  ('a hole in attempt numbers', 'a plan agrees with its attempts',
    'update tgu.plan_issue_attempt set attempt_no = 2; update tgu.status_change set attempt_no = attempt_no + 1'),
  ('a lost step of history', 'every change is recorded', $$delete from tgu.status_change where to_status = 'ISSUING'$$),
  ('an attempt without history', 'every change is recorded', 'delete from tgu.status_change where attempt_no = 1'),
  ('a change behind the triggers', 'every change is recorded',
    $$set local session_replication_role = replica; update tgu.planned_plan set status = 'EXPIRED' where is_planned$$),
  ('a job without its message', 'a live job has one message', 'delete from pgmq.q_tgu_rebuild'),
  ('a message without a job', 'a live job has one message', $$select pgmq.send('tgu_sync', '"fleet"'::jsonb)$$),
  ('an event that nothing will send', 'an unsent event has a job', $$update core.outbox set stream = 'b'$$)
) breach (what, found, damage);

select * from finish();
rollback;
