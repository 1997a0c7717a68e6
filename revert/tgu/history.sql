begin;

drop trigger record_change on tgu.plan_issue_attempt;
drop trigger record_creation on tgu.plan_issue_attempt;
drop trigger forget_history on tgu.planned_plan;
drop trigger record_change on tgu.planned_plan;
drop trigger record_creation on tgu.planned_plan;
drop function tgu.forget_plan_history;
drop function tgu.record_attempt_changes;
drop function tgu.record_new_attempts;
drop function tgu.record_plan_changes;
drop function tgu.record_new_plans;

commit;
