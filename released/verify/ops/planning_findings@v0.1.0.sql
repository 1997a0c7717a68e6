select 'ops.attempt_finding'::regclass;
select 'ops.issuing_finding'::regclass;
select 'ops.supply_finding'::regclass;
