begin;

drop function imaging.retract_route;
drop function imaging.rework;

commit;
