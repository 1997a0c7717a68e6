begin;

drop trigger guard_moved_contact on tgu.planned_plan;
drop trigger guard_new_contacts on tgu.planned_plan;
drop function tgu.guard_moved_contact;
drop function tgu.guard_new_contacts;
drop function tgu.require_antennas;
drop function tgu.clashing_contacts;
drop function tgu.lock_antennas;

commit;
