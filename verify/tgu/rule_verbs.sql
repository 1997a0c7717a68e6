select 'tgu.follow_rules'::regproc;
select 'tgu.store_rules'::regproc;
select 'tgu.set_spacecraft_rules'::regproc;
select 'tgu.reset_spacecraft_rules'::regproc;
select 'tgu.declare_downtime'::regproc;
select 'tgu.lift_downtime'::regproc;
