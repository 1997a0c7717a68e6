begin;

drop trigger fill_contact on tgu.planned_plan;
drop function tgu.fill_contact;

commit;
