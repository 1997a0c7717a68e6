select 'tgu.boundary_pass'::regproc;
select 'tgu.intact_chain'::regproc;
select 'tgu.standing_chains'::regproc;
