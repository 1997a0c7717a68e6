select 'tgu.publish_plan_changes()'::regprocedure;
