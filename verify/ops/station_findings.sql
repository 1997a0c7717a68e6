select 'ops.station_finding'::regclass;
