begin;

revoke execute on function imaging.apply_routes from tgu_operator;

drop function ops.take_for_replay;
drop function ops.dead_letter;
drop function ops.dead_letters;

commit;
