select 'tgu.replan_fleet'::regproc;
select 'tgu.replan_fleet_if_due'::regproc;
select 'tgu.claim_fleet'::regproc;
select 'tgu.store_fleet'::regproc;
