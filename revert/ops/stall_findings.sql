begin;

drop view ops.stall_finding;
drop function ops.held_up_by;
drop function ops.some_of;

commit;
