begin;

drop function core.resolve_dead_letter;
drop function core.bury;

commit;
