select 'tgu.plan_json(tgu.planned_plan)'::regprocedure;
select 'tgu.list_plans(text, text[], timestamptz, timestamptz, integer, uuid, text)'::regprocedure;
select 'tgu.list_platforms(boolean, integer, text)'::regprocedure;
