begin;

drop function ops.spacecraft_of, ops.with_name;

commit;
