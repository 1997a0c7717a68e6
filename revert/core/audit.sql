begin;

drop table core.flag;
drop table core.operator_action;

commit;
