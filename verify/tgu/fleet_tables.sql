select 'tgu.spacecraft_planning_state'::regclass;
select 'tgu.spacecraft_snapshot'::regclass;
select 'tgu.spacecraft_visibility_snapshot'::regclass;
select 'tgu.station_outage'::regclass;
