select 'ops.job_finding'::regclass;
select 'ops.message_finding'::regclass;
select 'ops.flag_finding'::regclass;
select 'ops.live_pod'::regclass;
select 'ops.liveness_finding'::regclass;
