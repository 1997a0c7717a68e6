begin;


drop function ops.take_for_replay;
drop function ops.dead_letter;
drop function ops.dead_letters;

commit;
