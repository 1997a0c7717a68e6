begin;

drop function tgu.committed_plans;
drop function tgu.fleet_inputs;
drop function tgu.trial_outages;
drop function tgu.trial_settings;

commit;
