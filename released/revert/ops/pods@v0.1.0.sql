begin;

drop function ops.retire_pod;
drop function ops.report_pod;
drop function ops.serves_bridge;

commit;
