begin;

drop trigger make_room on tgu.status_change;
drop function tgu.make_room_for_plan;
drop function tgu.clear_overbooking_of;
drop function tgu.clear_overbooking;

commit;
