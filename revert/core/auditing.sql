begin;

drop function core.raise_flag;
drop trigger record_change on core.settings;
drop function core.record_settings_change;
drop function core.record_override;
drop function core.record_action;

commit;
