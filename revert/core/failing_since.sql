begin;

alter table core.job drop failing_since;

commit;
