begin;

drop function tgu.lift_outage;
drop function tgu.declare_outage;
drop function tgu.follow_outage;

commit;
