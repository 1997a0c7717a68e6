begin;

drop table core.settings;
drop schema core;

commit;
