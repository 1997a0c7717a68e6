select 'ops.job_finding'::regclass;
select 'ops.message_finding'::regclass;
select 'ops.flag_finding'::regclass;
select 'ops.liveness_finding'::regclass;
