begin;

drop function tgu.store_fleet;
drop function tgu.committed_plans;
drop function tgu.fleet_inputs;
drop function tgu.trial_outages;
drop function tgu.trial_settings;
drop function tgu.claim_fleet;
drop function tgu.replan_fleet_if_due;
drop function tgu.replan_fleet;

commit;
