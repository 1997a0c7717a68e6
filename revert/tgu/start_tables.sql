begin;

drop type tgu.lookup_result, tgu.process_start;
drop index tgu.planned_plan_next_contact;
alter table tgu.plan_issue_attempt drop resend_at;
alter table tgu.plan_issue_attempt
  drop by_message, drop sends, drop looked_up_at, drop instance_state, drop incident, drop lookup_error;
alter table tgu.settings drop start_by_message;

commit;
