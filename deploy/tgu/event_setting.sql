begin;

alter table tgu.settings add publish_plan_events boolean not null default false;
comment on column tgu.settings.publish_plan_events is 'On: each change of a plan''s status goes to Kafka.';

commit;
