begin;

drop function tgu.reissue_plan;
drop trigger vacate_time on tgu.planned_plan;
drop function tgu.vacate_time;

commit;
