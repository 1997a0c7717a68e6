begin;

alter table tgu.settings drop publish_plan_events;

commit;
