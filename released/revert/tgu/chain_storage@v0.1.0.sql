begin;

drop function tgu.store_chains;
drop function tgu.replace_chain;
drop function tgu.is_sound_chain;
drop type tgu.calculated_chain;
drop type tgu.link;

commit;
