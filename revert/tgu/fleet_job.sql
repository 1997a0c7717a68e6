begin;

drop function tgu.store_fleet;
drop function tgu.claim_fleet;
drop function tgu.replan_fleet_if_due;
drop function tgu.replan_fleet;

commit;
