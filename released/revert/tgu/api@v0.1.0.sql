begin;

drop function tgu.list_platforms;
drop function tgu.list_plans;
drop function tgu.plan_json;

commit;
