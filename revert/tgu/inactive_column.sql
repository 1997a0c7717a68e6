begin;

alter table tgu.spacecraft_snapshot drop inactive_during;

commit;
