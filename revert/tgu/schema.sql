begin;

drop table tgu.settings;
drop schema tgu;

commit;
