begin;

drop function tgu.standing_chains, tgu.boundary_pass;

commit;
