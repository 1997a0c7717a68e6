begin;

drop function ops.console_request;

commit;
