begin;

drop trigger publish_plan_changes on tgu.status_change;
drop function tgu.publish_plan_changes;

commit;
