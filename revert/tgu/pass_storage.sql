begin;

drop function tgu.store_passes, tgu.keep_passes;

commit;
