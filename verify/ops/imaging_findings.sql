select 'ops.imaging_finding'::regclass;
