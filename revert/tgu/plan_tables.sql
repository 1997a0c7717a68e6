begin;

drop table tgu.processed_plan_decision_event;
drop table tgu.plan_issue_attempt;
drop table tgu.planned_plan;
drop type tgu.attempt_status;
drop type tgu.plan_status;

commit;
