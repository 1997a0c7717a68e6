select 'tgu.trial_settings'::regproc;
select 'tgu.trial_outages'::regproc;
select 'tgu.fleet_inputs'::regproc;
select 'tgu.committed_plans'::regproc;
