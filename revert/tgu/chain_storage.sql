begin;

drop trigger record_change on tgu.settings;
drop trigger follow_change on tgu.settings;
drop function tgu.follow_settings;
drop function tgu.store_chains;
drop function tgu.replace_chain;
drop function tgu.is_sound_chain;
drop type tgu.calculated_chain;
drop type tgu.link;

commit;
