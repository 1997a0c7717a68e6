-- ST_MakeValid's structure method came with PostGIS 3.2.
select format('%s.st_makevalid(%1$s.geometry, text)', (
  select extnamespace::regnamespace from pg_extension where extname = 'postgis'))::regprocedure;
