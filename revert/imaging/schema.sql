begin;

drop trigger record_change on imaging.settings;
drop table imaging.settings;
drop procedure imaging.find_postgis;
drop schema imaging;

commit;
