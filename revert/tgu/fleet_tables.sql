begin;

drop table tgu.station_outage;
drop table tgu.spacecraft_visibility_snapshot;
drop table tgu.spacecraft_snapshot;
drop table tgu.spacecraft_planning_state;

commit;
