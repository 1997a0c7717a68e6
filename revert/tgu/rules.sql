begin;

drop trigger check_own_rules on tgu.settings;
drop function tgu.check_all_rules;
drop function tgu.check_rules;
drop view tgu.downtime_in_force;
drop view tgu.rules_in_force;
drop function tgu.rules_of;

commit;
