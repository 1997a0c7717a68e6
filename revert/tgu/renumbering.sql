begin;

drop function tgu.hold_renumbered, tgu.renumberings;

commit;
