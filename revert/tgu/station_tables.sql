begin;

alter table tgu.spacecraft_planning_state drop vacated, drop refused_chains;
alter table tgu.planned_plan drop contact_start, drop contact_end;
drop table tgu.spacecraft_downtime, tgu.spacecraft_rules, tgu.station;
alter table tgu.settings drop max_contact, drop min_contact, drop max_upload_ahead;

commit;
