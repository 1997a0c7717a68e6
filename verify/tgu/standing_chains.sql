select 'tgu.boundary_pass'::regproc;
select 'tgu.standing_chains'::regproc;
