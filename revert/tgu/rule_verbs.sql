begin;

drop function tgu.lift_downtime;
drop function tgu.declare_downtime;
drop function tgu.reset_spacecraft_rules;
drop function tgu.set_spacecraft_rules;
drop function tgu.store_rules;
drop function tgu.follow_rules;

commit;
