begin;

drop procedure ops.tick;
drop function ops.run_step;
drop function ops.prune;

commit;
