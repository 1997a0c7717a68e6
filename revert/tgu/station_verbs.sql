begin;

drop function tgu.forget_station;
drop function tgu.set_station;
drop trigger follow_change on tgu.station;
drop function tgu.follow_station;

commit;
