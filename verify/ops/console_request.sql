select 'ops.console_request(uuid)'::regprocedure;
