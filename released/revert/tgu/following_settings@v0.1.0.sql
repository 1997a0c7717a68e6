begin;

drop trigger record_change on tgu.settings;
drop trigger follow_change on tgu.settings;
drop function tgu.follow_settings;

commit;
