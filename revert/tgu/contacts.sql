begin;

drop view tgu.station_load;
drop function tgu.network;
drop function tgu.overbooked_times;
drop function tgu.antenna_demand;
drop view tgu.held_contact;
drop view tgu.contacts;
drop function tgu.is_station;

commit;
