begin;

drop table ops.pod;
drop table ops.heartbeat;
drop type ops.step;
drop schema ops;

commit;
