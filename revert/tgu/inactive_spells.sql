begin;

drop trigger record_inactive_spell on tgu.spacecraft_snapshot;
drop function tgu.record_inactive_spell;

commit;
