begin;

drop function tgu.standing_chains, tgu.intact_chain, tgu.boundary_pass;

commit;
