select 'ops.gap_finding'::regclass;
