begin;

drop function tgu.prune_plans;
drop view tgu.prunable_plan;
drop function tgu.close_overdue_attempts;
drop view tgu.overdue_attempt;
drop function tgu.expire_missed_plans;

commit;
