select 'tgu.is_station'::regproc;
select 'tgu.contacts'::regclass;
select 'tgu.held_contact'::regclass;
select 'tgu.antenna_demand'::regproc;
select 'tgu.overbooked_times'::regproc;
select 'tgu.network'::regproc;
select 'tgu.station_load'::regclass;
