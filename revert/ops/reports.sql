begin;

drop function ops.report, ops.operator_actions, ops.plan_outcomes, ops.flown_plans, ops.notification_periods;

commit;
