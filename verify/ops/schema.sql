select 'ops'::regnamespace;
select 'ops.step'::regtype;
select 'ops.heartbeat'::regclass;
select 'ops.pod'::regclass;
