select 'tgu.replan_fleet'::regproc;
select 'tgu.replan_fleet_if_due'::regproc;
select 'tgu.claim_fleet'::regproc;
select 'tgu.trial_settings'::regproc;
select 'tgu.trial_outages'::regproc;
select 'tgu.fleet_inputs'::regproc;
select 'tgu.committed_plans'::regproc;
select 'tgu.store_fleet'::regproc;
